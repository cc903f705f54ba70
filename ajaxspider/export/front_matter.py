"""A row as a Markdown file of its own, with its fields in YAML front matter."""

import json
import re

from ajaxspider.export.formats import Markdown, Row, as_text, one_line
from ajaxspider.page.markdown_text import escaped

# YAML allows none of the first as they are, and a renderer that knows no front matter would obey the last.
_UNSAFE = re.compile(r"[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff<`]|(?<=\])\(")
_PLAIN_NAME = re.compile(r"(?!(?:y|n|yes|no|on|off|true|false|null)$)[a-z_]+")


def document(row: Row) -> str:
    """A title goes above a text that has no first heading."""
    text = row["text"] if isinstance(row.get("text"), Markdown) else escaped(as_text(row.get("text")))
    fields = {name: value for name, value in row.items() if name != "text" and value not in (None, "", [])}
    lines = (f"{name if _PLAIN_NAME.fullmatch(name) else _yaml(name)}: {_yaml(fields[name])}\n" for name in fields)
    title = one_line(as_text(row.get("title")))
    heading = f"# {title}\n\n" if title and not re.search("^# ", text, re.MULTILINE) else ""
    return f"---\n{''.join(lines)}---\n\n{heading}{text}".rstrip() + "\n"


def _yaml(value: object) -> str:
    """JSON is YAML too, and keeps each value on one line."""
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))
