"""The words with which a snapshot says how an element looked, in its attribute ``data-ajax-view``.

view.js finds them in a browser, and styles.py in a served document. folds.py decides about what was not shown.
"""

ATTRIBUTE = "data-ajax-view"

PAGE = "page"  # on the root: the elements of this document have their words
HIDDEN = "hidden"  # no reader can bring it up
FOLDED = "folded"  # not shown now, but a reader can bring it up
UNSURE = "unsure"  # beside HIDDEN: it may be a fold, which only trying the page's controls can tell
TOOLTIP = "tooltip"  # comes up beside the line that it stands in
ADDED = "added"  # an action brought its text
STRUCK = "struck"
RAISED = "raised"
LOWERED = "lowered"
COUNTED = "counted:"  # a numbered item of a list. Its list-style-type follows the colon.
# Where a style overrides the tag, in the order of the figures in dom.py.
LAYOUTS = ("", "inline", "block", "spaced", "preformatted")

# These are only found, and folds.py replaces them.
UNSEEN = "unseen"
SPOKEN = "spoken"  # for screen readers only

STRUCK_TAGS = frozenset({"s", "del", "strike"})
PERMALINK_SIGNS = frozenset("¶#§🔗⚓")  # they come up beside a heading to link to it, and are no text


def counter_style(view: str) -> str:
    """The list-style-type of a numbered item, or nothing."""
    return view.partition(COUNTED)[2].partition(" ")[0]
