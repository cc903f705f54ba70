"""What is filled in on a PDF's page: the values of its form, its ticked boxes, and its notes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from liteparse.types import FormField, ParsedPage

from ajaxspider.attachments.pdf_rules import Stroke
from ajaxspider.attachments.pdf_words import Word

MAX_BOXES = 500
PASSWORD = 1 << 13  # among a text field's flags


def with_boxes(words: list[Word], strokes: Sequence[Stroke]) -> list[Word]:
    """A form that was printed to a file has its boxes and their crosses as drawings, each beside its label."""
    slanting = [
        it for it in strokes if not it.is_square and 2 < it.right - it.left < 16 and 2 < it.bottom - it.top < 16
    ]
    boxes: dict[Word, Word] = {}
    for box in [it for it in strokes if it.is_square and 5 < it.right - it.left < 15][:MAX_BOXES]:
        level = [it for it in words if box.top < it.y < box.bottom and not it.is_turned]
        beside = [it for it in level if max(it.left - box.right, box.left - it.right) < 1.5 * it.size]
        if beside and not any(it.left < box.right - 1 and box.left + 1 < it.right for it in beside):
            label = max(beside, key=lambda it: it.left)
            is_crossed = any(_fills(it, box) for it in slanting)
            boxes[label] = replace(
                label, text="☒" if is_crossed else "☐", left=box.left, right=box.right, follows_space=True
            )
    if boxes:
        words = [
            it
            for word in words
            for it in (sorted((word, boxes[word]), key=lambda it: it.left) if word in boxes else [word])
        ]
        for order, word in enumerate(words):
            word.order = order
    return words


def _fills(mark: Stroke, box: Stroke) -> bool:
    is_inside = min(mark.left - box.left, box.right - mark.right, mark.top - box.top, box.bottom - mark.bottom) > -1
    return is_inside and mark.bottom - mark.top > (box.bottom - box.top) / 2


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
