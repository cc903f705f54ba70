"""What is added on top of a PDF's page: the values of its form, and its notes."""

from collections.abc import Iterator

from liteparse.types import FormField, ParsedPage

PASSWORD = 1 << 13  # among a text field's flags


def filled_in(layout: ParsedPage) -> Iterator[str]:
    yield from filter(None, (_field_text(field, layout) for field in layout.form_fields or ()))
    notes = (it.contents for it in layout.annotations or () if it.subtype.lower() not in ("link", "popup", "widget"))
    yield from dict.fromkeys(filter(None, notes))


def _field_text(field: FormField, layout: ParsedPage) -> str:
    """A field's value after its label, which is the text to its left unless the form gives one."""
    if field.type in ("checkbox", "radio"):
        return f"{'☒' if field.checked else '☐'} {field.alternate_name or field.name or ''}"
    if not (value := _shown(field)) or not (box := field.rect):
        return ""
    beside = [it for it in layout.text_items if it.x < box.x and box.y <= it.y + it.height / 2 <= box.y + box.height]
    label = field.alternate_name or (max(beside, key=lambda it: it.x).text if beside else field.name or "")
    return label if value == label else f"{label.strip(' :：_')}: {value}"


def _shown(field: FormField) -> str:
    """A list box shows all its options, and a drop-down list the chosen one."""
    if field.type == "listbox" and field.options:
        chosen = field.selected_options or [field.value or ""]
        return " ".join(f"{'☒' if option in chosen else '☐'} {option}" for option in field.options)
    if field.type == "text" and field.field_flags & PASSWORD:
        return ""
    return ", ".join(field.selected_options) or field.value or ""
