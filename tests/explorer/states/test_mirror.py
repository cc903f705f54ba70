"""The HTML and the text that the mirror keeps between changes are never stale."""

from collections import Counter
from itertools import count

from hypothesis import given, settings
from hypothesis import strategies as st

from ajaxspider.explorer.states.mirror import Mirror
from ajaxspider.page.changes import Edit, NewNode
from ajaxspider.page.dom import BY_TAG, MAX_KEPT_HTML, Node, to_html
from ajaxspider.page.text import text_of

TEXTS = ["a < b", "评论", "x" * MAX_KEPT_HTML]
STEPS = st.tuples(st.integers(0, 99), st.sampled_from(["p", "div", "span"]), st.sampled_from(TEXTS), st.booleans())


def written_afresh(node):
    if isinstance(node, str):
        return node.replace("<", "&lt;")
    return f"<{node.tag}{node.attributes}>{''.join(map(written_afresh, node.children))}</{node.tag}>"


@settings(derandomize=True, deadline=None)
@given(st.lists(STEPS, min_size=1, max_size=12))
def test_html_follows_each_change_and_its_undoing(steps):
    mirror = Mirror()
    mirror.apply([NewNode(1, "html", "", BY_TAG, [])], mirror.replacement(0, 1))
    for number, (choice, tag, text, replaces) in enumerate(steps, 2):
        before = to_html(mirror.root)
        present = mirror.root.descendants()
        parent = present[choice % len(present)]
        edit = Edit(parent.id, f' id="n{number}"', 0, len(parent.children) * replaces, [number], False, False)
        change = mirror.apply([NewNode(number, tag, "", BY_TAG, [text])], [edit])
        after = "<!DOCTYPE html>" + written_afresh(mirror.root)
        assert to_html(mirror.root) == after
        change.swap()
        assert to_html(mirror.root) == before
        change.swap()
        assert to_html(mirror.root) == after


def copied(node):
    if isinstance(node, str):
        return node
    copy = Node(node.tag)
    copy.children = [copied(child) for child in node.children]
    return copy


SPLICES = st.tuples(
    st.integers(0, 99),
    st.integers(0, 9),
    st.integers(0, 2),
    st.lists(st.sampled_from(["", "p", "div", "b", "br", "tr", "td"]), max_size=4),
)


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.lists(SPLICES, min_size=1, max_size=12))
def test_the_lines_that_come_and_go_are_those_of_the_whole_text(splices):
    mirror, ids, lines = Mirror(), count(2), Counter()
    mirror.apply([NewNode(1, "html", "", BY_TAG, [])], mirror.replacement(0, 1))
    for choice, place, removed, tags in splices:
        present = [node for node in mirror.root.descendants() if node.tag in ("html", "p", "div", "b")]
        parent = present[choice % len(present)]
        start = min(place, len(parent.children))
        nodes = [NewNode(id, tag, "", BY_TAG, [f"text{id}"]) for id, tag in zip(ids, tags, strict=False)]
        children = [node.id if node.tag else node.children[0] for node in nodes]
        edit = Edit(parent.id, "", start, min(start + removed, len(parent.children)), children, False, False)
        for delta in mirror.apply(nodes, [edit]).deltas:
            lines.update(line.text for line in delta.added)
            lines.subtract(line.text for line in delta.removed)
        text = text_of(copied(mirror.root))
        assert (text_of(mirror.top), +lines) == (text, Counter(text.splitlines()))
