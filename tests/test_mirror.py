"""The HTML that the mirror keeps between states is never stale."""

from hypothesis import given, settings
from hypothesis import strategies as st

from ajaxspider.browser.agent import Edit, NewNode
from ajaxspider.browser.dom import BY_TAG, MAX_KEPT_HTML, to_html
from ajaxspider.browser.mirror import Mirror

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
