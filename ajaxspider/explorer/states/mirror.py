"""Python's copy of the rendered DOM. It outlives a browser that dies, and can show the page as it just was."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ajaxspider.explorer.states.views import Views
from ajaxspider.page.changes import Edit, NewNode
from ajaxspider.page.dom import Line, Node
from ajaxspider.page.folds import Folds
from ajaxspider.page.text import ALL, BLOCK_TAGS, SILENT_TAGS, lines_of, make_flow, number_items
from ajaxspider.page.view import COUNTED, HIDDEN

LEAST_ROWS = 3
WRAPPERS = 2  # levels between a row and the part of it that changes


@dataclass(slots=True)
class Delta:
    """The lines that came and went in one block."""

    removed: list[Line]
    added: list[Line]
    background: bool
    ambient: bool


@dataclass(slots=True)
class Change:
    deltas: list[Delta] = field(default_factory=list)
    dropped: list[Node] = field(default_factory=list)  # every node that left the page
    hidden: list[Node] = field(default_factory=list)  # the hidden nodes that came or changed
    revealed: list[Node] = field(default_factory=list)  # those that are hidden no longer
    _earlier: dict[Node, tuple[str, str, list[Node | str], list[Line | Node] | None]] = field(default_factory=dict)

    def remember(self, node: Node) -> None:
        self._earlier.setdefault(node, (node.attributes, node.view, node.children, node.flow))

    def swap(self) -> None:
        """Undo the change, or do it again."""
        for node, other in self._earlier.items():
            self._earlier[node] = (node.attributes, node.view, node.children, node.flow)
            node.attributes, node.view, node.children, node.flow = other
            node.forget_html()


class Mirror:
    def __init__(self) -> None:
        self.top = Node("body")  # holds the main document, as a frame's element holds that frame's
        self.top.flow = []
        self.nodes = {0: self.top}
        self._views = Views()

    @property
    def root(self) -> Node:
        return next((child for child in self.top.children if isinstance(child, Node)), self.top)

    def apply(self, nodes: list[NewNode], edits: list[Edit]) -> Change:
        known = self.nodes
        for new in nodes:  # children come before their parents
            node = known[new.id] = Node(new.tag, new.attributes, new.display, new.id)
            node.children = self._adopt(node, new.children)
        change = Change()
        spliced = [edit for edit in edits if edit.id in known and self._splice(known[edit.id], edit, change)]
        self._views.note(new.attributes for new in nodes)
        folds = self._views.judge()
        self._give_views(nodes, folds, change)
        blocks: dict[Node, list[Edit]] = {}
        for edit in [*spliced, *(edit for edit in edits if edit.view is not None)]:
            edited = known.get(edit.id)
            if edited and (block := _block_around(self._shown_part(edited, edit, folds, change))):
                blocks.setdefault(block, []).append(edit)
        lists = {known[new.id].parent for new in nodes if COUNTED in new.view and new.id in known}
        lists.update(known.get(edit.id) for edit in spliced)
        lists.update(node.parent for node in change.revealed)
        renumbered = [pair for holder in lists if holder for pair in _number(holder)]
        for block, made in blocks.items():
            if block.id in known:
                change.remember(block)
                origin = all(edit.background for edit in made), any(edit.ambient for edit in made)
                change.deltas.append(Delta(*_reflow(block, made), *origin))
        change.deltas += [_redraw(item, marker, change) for item, marker in renumbered]
        return change

    def is_within_row(self, control: int, edits: list[Edit]) -> bool:
        """Whether edits would add and remove only within one of several like blocks, the one that has the control."""
        edited = {self.nodes.get(edit.id) for edit in edits if edit.children or edit.start != edit.end}
        places = [node.place() for node in edited if node]
        row = self.nodes.get(control)
        while row and not all(place[: len(own := row.place())] == own for place in places):
            row = row.parent
        for _ in range(WRAPPERS):
            if not (places and row and row.parent):
                return False
            if sum(isinstance(it, Node) and it.tag == row.tag for it in row.parent.children) >= LEAST_ROWS:
                return True
            row = row.parent
        return False

    def replacement(self, holder: int, *root: int) -> list[Edit]:
        """The edit that puts a new document into a frame's element, or into node 0."""
        node = self.nodes.get(holder)
        return [Edit(holder, node.attributes, 0, len(node.children), [*root], False, False)] if node else []

    def _give_views(self, nodes: list[NewNode], folds: Folds, change: Change) -> None:
        for new in nodes:
            if (new.view or new.display) and (node := self.nodes.get(new.id)):
                node.view = self._views.view_of(node, new.view, folds)
                if HIDDEN in node.view:
                    change.hidden.append(node)

    def _shown_part(self, node: Node, edit: Edit, folds: Folds, change: Change) -> Node | None:
        """Take in how an edited node looks now. Returns the node whose lines have changed, if any."""
        if edit.view is not None:
            return self._restyle(node, edit.view, edit.display, HIDDEN not in node.view, folds, change)
        hidden: Node | None = node
        while hidden and hidden.flow is None and HIDDEN not in hidden.view:
            hidden = hidden.parent
        if hidden is None or HIDDEN not in hidden.view:
            return node
        # A block that an action fills is meant to be seen, even if it has not come up yet.
        is_filled = hidden.tag in BLOCK_TAGS and bool(edit.children) and not edit.background
        return self._restyle(hidden, self._views.reported[hidden], hidden.display, is_filled, folds, change)

    def _restyle(
        self, node: Node, words: str, display: int, is_shown: bool, folds: Folds, change: Change
    ) -> Node | None:
        change.remember(node)
        node.forget_html()
        if was_hidden := HIDDEN in node.view:
            node.display = display
        node.view = self._views.view_of(node, words, folds, is_shown)
        if not was_hidden:
            return None
        (change.hidden if HIDDEN in node.view else change.revealed).append(node)
        return None if HIDDEN in node.view else node.parent

    def _adopt(self, parent: Node, references: list[int | str]) -> list[Node | str]:
        children = [self.nodes[child] if isinstance(child, int) else child for child in references]
        for child in children:
            if isinstance(child, Node):
                child.parent = parent
        return children

    def _splice(self, node: Node, edit: Edit, change: Change) -> bool:
        change.remember(node)
        node.forget_html()
        node.attributes = edit.attributes
        if edit.start == edit.end and not edit.children:
            return False
        inserted = self._adopt(node, edit.children)
        for child in set(node.children[edit.start : edit.end]).difference(inserted):
            for gone in child.descendants() if isinstance(child, Node) else ():
                self.nodes.pop(gone.id, None)
                self._views.reported.pop(gone, None)
                change.dropped.append(gone)
        node.children = node.children[: edit.start] + inserted + node.children[edit.end :]
        return True


def _block_around(node: Node | None) -> Node | None:
    while node is not None and node.flow is None:
        node = None if node.tag in SILENT_TAGS or HIDDEN in node.view else node.parent
    return node


def _number(holder: Node) -> Iterator[tuple[Node, str]]:
    """Give a list's new items their numbers. Yields the items on the page whose numbers have changed."""
    if holder.tag in ("ol", "ul"):
        for item, marker in number_items(holder, [(it, it) for it in holder if COUNTED in it.view]):
            if item.flow is None:
                item.marker = marker
            elif item.marker != marker:
                yield item, marker


def _redraw(item: Node, marker: str, change: Change) -> Delta:
    before = list(lines_of(item))
    for node in item.descendants():
        change.remember(node)
        node.flow = None
    item.marker = marker
    return Delta(before, list(lines_of(item)), False, False)


def _reflow(block: Node, edits: list[Edit]) -> tuple[list[Line], list[Line]]:
    flow = block.flow or []
    children, stale = _between_blocks(block, edits)
    before, after = flow[stale], make_flow(block, children)
    spare: dict[str, list[Line]] = {}
    for line in [entry for entry in before if isinstance(entry, Line)][::-1]:
        spare.setdefault(line.text, []).append(line)
    if spare:
        after = [spare[new.text].pop() if isinstance(new, Line) and spare.get(new.text) else new for new in after]
    block.flow = flow.copy()
    block.flow[stale] = after
    kept = set(before).intersection(after)
    return _lines([old for old in before if old not in kept]), _lines([new for new in after if new not in kept])


def _between_blocks(block: Node, edits: list[Edit]) -> tuple[slice, slice]:
    """The children and the part of the flow that edits can have changed, so a long list costs only its new rows."""
    edit, children, flow = edits[0], block.children, block.flow or []
    if len(edits) > 1 or edit.id != block.id or edit.view is not None or block.tag == "tr":
        return ALL, ALL

    def nearest_block(indexes: range) -> tuple[int, int] | None:
        for index in indexes:
            if isinstance(child := children[index], Node) and child.flow is not None:
                return index, flow.index(child)
        return None

    above = nearest_block(range(edit.start - 1, -1, -1)) or (-1, -1)
    below = nearest_block(range(edit.start + len(edit.children), len(children))) or (len(children), len(flow))
    return slice(above[0] + 1, below[0]), slice(above[1] + 1, below[1])


def _lines(entries: list[Line | Node]) -> list[Line]:
    return [line for entry in entries for line in ((entry,) if isinstance(entry, Line) else lines_of(entry))]
