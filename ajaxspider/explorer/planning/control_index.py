"""The controls that the page shows now, each under a key that survives redraws and reloads."""

from collections.abc import Iterable

from ajaxspider.explorer.planning.action import ControlKey
from ajaxspider.page.control import Control


class ControlIndex:
    """Follows the controls that frames report. Those that look the same are told apart by an ordinal."""

    def __init__(self) -> None:
        self.present: dict[ControlKey, Control] = {}
        self.rebuilt: set[ControlKey] = set()  # those that the last take() found on a new element
        self._keys: dict[tuple[int, str], ControlKey] = {}
        self._free: dict[ControlKey, int] = {}  # for each first of several alike, the lowest ordinal that may be free
        self._usual: dict[tuple[ControlKey, str], ControlKey] = {}
        self._before: dict[ControlKey, int | None] = {}  # the node that each changed key had at the last take()

    def update(self, controls: list[Control], gone: Iterable[tuple[int, str]]) -> None:
        for handle in (*gone, *((control.node, control.event) for control in controls)):
            if (key := self._keys.pop(handle, None)) is not None:
                self._before.setdefault(key, self.present.pop(key).node)
                first = key._replace(ordinal=0)
                self._free[first] = min(self._free.get(first, 0), key.ordinal)
        # Of two lists with the same pager, each keeps its own ordinal when the other's goes.
        firsts = [ControlKey(it.kind, it.event, it.label or it.name, it.context, 0) for it in controls]
        usual = [self._usual.get((first, control.group)) for first, control in zip(firsts, controls, strict=True)]
        reserved = set(usual)
        for control, first, own in zip(controls, firsts, usual, strict=True):
            key = self._spare_key(first, reserved) if own is None or own in self.present else own
            self._usual.setdefault((first, control.group), key)
            self.present[key] = control
            self._keys[control.node, control.event] = key
            self._before.setdefault(key, None)

    def _spare_key(self, first: ControlKey, reserved: set[ControlKey | None]) -> ControlKey:
        ordinal = self._free.get(first, 0)
        while (key := first._replace(ordinal=ordinal) if ordinal else first) in self.present or key in reserved:
            ordinal += 1
        self._free[first] = ordinal + 1
        return key

    def is_renamed(self, key: ControlKey, control: Control) -> bool:
        """Whether a control that had no name is still there under one, as after a framework has taken over the page."""
        now = self._keys.get((control.node, control.event))
        return not key.label and now is not None and bool(now.label)

    def around(self, control: Control) -> ControlKey | None:
        """The small control that this one is a part of."""
        return self._keys.get((control.within, "click"))

    def drop_nodes(self, nodes: Iterable[int]) -> None:
        """A document that is gone cannot report the loss of its controls."""
        self.update([], [(node, event) for node in nodes for event in ("click", "hover", "select", "scroll")])

    def take(self) -> tuple[list[ControlKey], list[ControlKey]]:
        """The keys that have appeared and vanished since the last call. One that was only redrawn is in neither."""
        before, self._before = self._before, {}
        appeared = [key for key, node in before.items() if node is None and key in self.present]
        vanished = [key for key, node in before.items() if node is not None and key not in self.present]
        self.rebuilt = {key for key, node in before.items() if key in self.present and self.present[key].node != node}
        return appeared, vanished
