"""Keeps the views of the mirror's nodes: see page/view.py. What was once shown is never hidden, only folded."""

import re
from collections.abc import Iterable

from ajaxspider.page.dom import BLOCK, INLINE, Node
from ajaxspider.page.folds import Folds, is_permalink_sign, pointers_in
from ajaxspider.page.text import BLOCK_TAGS
from ajaxspider.page.view import ADDED, FOLDED, HIDDEN, LAYOUTS, SPOKEN, TOOLTIP, UNSEEN

_ABSENCE = re.compile(f"{UNSEEN}|{SPOKEN}")


class Views:
    def __init__(self) -> None:
        self.reported: dict[Node, str] = {}  # the browser's words for each hidden node
        self._unread: list[str] = []  # attributes, which are searched only when a fold needs it
        self._pointers: set[str] = set()

    def note(self, attributes: Iterable[str]) -> None:
        self._unread.append("".join(attributes))
        if len(self._unread) > 100:
            self._read_pointers()

    def judge(self) -> Folds:
        """For the page as it is now."""
        return Folds(self._read_pointers)

    def view_of(self, node: Node, reported: str, folds: Folds, was_shown: bool = False) -> str:
        """The node's words, with its layout last."""
        if HIDDEN in node.view and is_permalink_sign(node):  # or its heading would be stored again, with the sign
            return node.view
        view = f"{ADDED} {reported}" if ADDED in node.view else reported
        if was_shown:
            view = _ABSENCE.sub(FOLDED, view) + f" {TOOLTIP}" * (TOOLTIP in node.view and TOOLTIP not in view)
        elif UNSEEN in view or SPOKEN in view or TOOLTIP in view:
            view = folds.settled(node, view)
        if HIDDEN in view:
            self.reported[node] = reported
        elif self.reported:
            self.reported.pop(node, None)
        is_as_tag = node.display == (BLOCK if node.tag in BLOCK_TAGS else INLINE)
        return view.strip() if is_as_tag else f"{view} {LAYOUTS[node.display]}".strip()

    def _read_pointers(self) -> set[str]:
        self._pointers.update(pointers_in("".join(self._unread)))
        self._unread.clear()
        return self._pointers
