"""Judges links: by their words and siblings, by their secrets, and with a login by what shows that they read."""

import re

from ajaxspider.guard.entries import is_entry
from ajaxspider.guard.link_facts import LinkFacts
from ajaxspider.guard.verdicts import GuardRule, always

ASKS_FIRST = re.compile(r"\bconfirm ?\(|\bdata-(?:[a-z]+-)?(?:confirm\b|method (?:post|put|patch|delete)\b)", re.I)

LINK_RULES: tuple[GuardRule[LinkFacts], ...] = (
    GuardRule("refused-control", "refuse", lambda it: it.refused_control, "it is the address of a refused control: {}"),
    GuardRule("barred", "refuse", lambda it: it.is_barred, "a link like it may have written"),
    GuardRule(
        "asks-first",
        "refuse",
        lambda it: ASKS_FIRST.search(it.link.hints),
        "it asks for confirmation, or stands for another method than GET",
    ),
    GuardRule("entry", "allow", lambda it: it.is_suspect and is_entry(it)),
    GuardRule("write-word", "refuse", lambda it: it.write_word, "its address says {!r}"),
    GuardRule("write-label", "refuse", lambda it: it.label_writes, "its label says that it writes"),
    GuardRule("write-class", "refuse", lambda it: it.hints_write, "its class or title says that it writes"),
    GuardRule("secret", "hold", lambda it: it.secret is not None, "it carries a secret of the session"),
    GuardRule("editor", "hold", lambda it: it.opens_editor, "it opens an editor"),
    GuardRule(
        "answer", "hold", lambda it: it.answers_a_question or it.gives_a_score, "it answers a question about an item"
    ),
    GuardRule("unknown-verb", "hold", lambda it: it.has_unknown_verb, "nothing shows that its verb only reads"),
    GuardRule("row-action", "hold", lambda it: it.is_row_action, "it seems to act on its row"),
    GuardRule(
        "item-action", "hold", lambda it: it.acts_on_item, "it may act on an item, and nothing shows that it reads"
    ),
    GuardRule("switch", "hold", lambda it: it.sets_a_switch, "it may turn something on or off"),
    GuardRule("plain", "allow", always),
)
