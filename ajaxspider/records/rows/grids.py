"""Reads the rows of tables, and of grids that say by their roles that they are tables."""

import re
from collections import Counter, defaultdict
from collections.abc import Container
from itertools import islice, pairwise, takewhile

from ajaxspider.page.elements import Element, element_text, strikes
from ajaxspider.records.amounts import amount_in
from ajaxspider.records.labels import label_in
from ajaxspider.records.leaves import Leaf
from ajaxspider.records.markup import Markup, flat_text, is_in_landmark, letters, name_of, whole_text, width
from ajaxspider.records.outline import Outliner
from ajaxspider.records.rows.halves import without_halves
from ajaxspider.records.rows.row import Listing, Row, actions_among, are_unlike, buttons_among
from ajaxspider.records.rows.sums import without_sums
from ajaxspider.records.rows.wordless import wordless_values
from ajaxspider.records.template import MAX_FIELDS
from ajaxspider.records.totals import total_in_text

_TABLES = ".//table[not(@role='presentation')] | .//*[@role='table' or @role='grid' or @role='treegrid'][not(.//table)]"
_CELLS = ".//*[@role='cell' or @role='gridcell' or @role='columnheader' or @role='rowheader']"

Cells = list[Element]


def read_grids(markup: Markup, taken: set[Element], side: Element | None = None) -> tuple[list[Listing], set[Element]]:
    """The tables of data outside the taken elements. Also the tables that are used up, such as headers.

    With ``side``, those in that sidebar and no others.
    """
    found: dict[Element, Listing] = {}
    used: set[Element] = set()
    lone_headers: list[str] = []
    for table in (markup.root if side is None else side).xpath(_TABLES):
        if table in taken or not taken.isdisjoint(table.iterancestors()) or (side is None and is_in_landmark(table)):
            continue
        lines = _lines(table)
        full = _full_lines(lines)
        grid = _spread([lines[line] for line in full])
        if not grid or not taken.isdisjoint(lines) or _lays_out_page(grid, taken):
            continue
        count = _count_headers(grid)
        headers = _headers(grid[:count])
        if count == len(grid):  # a header that stays in view is a table of its own, above the rows
            lone_headers = headers
            used.add(table)
        elif _is_calendar(grid[count:]):
            used.add(table)
        elif count or not _has_terms(grid):
            headers = headers or (lone_headers if 0 <= len(lone_headers) - len(grid[0]) <= 1 else [])
            if (headers or _is_regular(grid)) and (rows := _rows(markup, lines, full[count:], grid[count:], headers)):
                headers, rows = without_halves(headers, rows)
                found[table] = Listing(" | ".join(headers) or f"{len(grid[0])} columns", rows)
                if not any(map(_is_header, grid[0])) and headers is not lone_headers and _may_be_labels(grid):
                    _offer_as_labels(found[table], full[:count], grid)
                else:
                    used.add(table)
    # Several tables of one row under the same headers are parts of cards.
    counts = Counter(it.shape for it in found.values() if len(it.rows) == 1)
    longer = {it.shape for it in found.values() if len(it.rows) > 1}
    parts = {table for table, it in found.items() if counts[it.shape] > 2 and it.shape not in longer}
    return _without_fixed_columns([it for table, it in found.items() if table not in parts]), used - parts


def _without_fixed_columns(listings: list[Listing]) -> list[Listing]:
    """Columns that stay in view are drawn once more, as a table of their own above the whole one."""
    kept: defaultdict[int, list[Listing]] = defaultdict(list)  # by their number of rows
    for listing in sorted(listings, key=lambda it: -len(it.rows[0].leaves)):
        others = kept[len(listing.rows)]
        pairs = (zip(listing.rows, other.rows, strict=True) for other in others[:20])
        if not any(all(set(own.texts) <= set(whole.texts) for own, whole in rows) for rows in pairs):
            others.append(listing)
    return [listing for listing in listings if listing in kept[len(listing.rows)]]


def _full_lines(lines: dict[Element, Cells]) -> list[Element]:
    """Without the lines of one wide cell, which are titles or folds. One beside cells that span down to it stays."""
    full, reach = [], 0
    for line, cells in lines.items():
        if len(cells) > 1 or (reach > 0 and cells):
            full.append(line)
            reach = max(reach, *(_span(cell, "rowspan") for cell in cells))
        reach -= 1
    return full


def _lines(table: Element) -> dict[Element, Cells]:
    if table.tag != "table":
        return {line: line.xpath(_CELLS) for line in table.xpath(".//*[@role='row']")}
    return {line: [it for it in line if it.tag in ("td", "th")] for line in table.xpath("tr | thead/tr | tbody/tr")}


def _spread(lines: list[Cells]) -> list[Cells]:
    """With a cell that spans rows or columns in each of its places."""
    grid: list[dict[int, Element]] = [{} for _ in lines]
    for number, cells in enumerate(lines):
        column = 0
        for cell in cells:
            while column in grid[number]:
                column += 1
            end = min(column + _span(cell, "colspan"), MAX_FIELDS)
            for below in grid[number : number + _span(cell, "rowspan")]:
                below.update(dict.fromkeys(range(column, end), cell))
    return [[line[column] for column in sorted(line)] for line in grid]


def _span(cell: Element, name: str) -> int:
    written = cell.get(name, "").strip()
    return max(1, int(written[:4])) if written.isdecimal() else 1


def _lays_out_page(grid: list[Cells], taken: set[Element]) -> bool:
    """Its cells hold other tables, posts, or the fields of a form."""
    cells = [cell for line in grid[:3] for cell in line]
    return any(it.tag in ("table", "h1", "form") or it in taken for cell in cells for it in cell.iter())


def _is_header(cell: Element) -> bool:
    return bool(cell.tag == "th" or cell.get("role") == "columnheader" or cell.getparent().getparent().tag == "thead")


def _count_headers(grid: list[Cells]) -> int:
    """Tables that were pasted from a word processor have no <th>. Their first row has words above figures or links."""
    count = len(list(takewhile(lambda line: all(_is_header(it) or not flat_text(it) for it in line), grid)))
    if count or len(grid) < 2 or any(map(_is_header, grid[0])):
        return count
    labels = [flat_text(cell) for cell in grid[0]]
    if any(width(label) > 40 or label.endswith((":", "：")) for label in labels) or any(map(_has_link, grid[0])):
        return 0
    # A header that is merged downwards has more headers beside it.
    depth = min(max(_span(cell, "rowspan") for cell in grid[0]), len(grid) - 1)
    depth = depth if any(_span(cell, "colspan") > 1 for cell in grid[0]) else 1
    if all(map(_is_bold, grid[0])) and not all(map(_is_bold, grid[depth])):
        return depth
    if any(re.search(r"\d", label) for label in labels):
        return 0
    below = grid[depth : depth + 3]
    return depth * all(any(re.search(r"\d", flat_text(it)) or _has_link(it) for it in line) for line in below)


def _is_bold(cell: Element) -> bool:
    return "".join(map(flat_text, cell.iter("b", "strong"))).replace(" ", "") == flat_text(cell).replace(" ", "")


def _headers(lines: list[Cells]) -> list[str]:
    columns = (map(_header_text, dict.fromkeys(cells)) for cells in zip(*lines, strict=False))
    return [" ".join(filter(None, map(label_in, texts))) for texts in columns]


def _header_text(cell: Element) -> str:
    """Without a count such as "1-20 of 32", which tells of the list and differs from page to page."""
    text = element_text(cell)
    if len(cell) and total_in_text(flat_text(cell)):
        return str(next(filter(None, map(str.strip, cell.itertext()))))
    return text


def _pairs(grid: list[Cells]) -> list[tuple[Element, Element]]:
    """A table that describes one thing has a label before each value. Empty if this one cannot be such."""
    lines = [list(dict.fromkeys(line)) for line in grid]
    if any(len(cells) % 2 for cells in lines):
        return []
    return [pair for cells in lines for pair in zip(cells[::2], cells[1::2], strict=True) if flat_text(pair[0])]


def _has_terms(grid: list[Cells]) -> bool:
    """Whether the markup or colons say that it has labels and values. The page's outline reads those."""
    pairs = _pairs(grid)
    terms = [it for it, _ in pairs if it.tag == "th" or flat_text(it).endswith((":", "："))]
    return 2 * len(terms) > len(pairs) and not all(map(_has_link, terms))


def _may_be_labels(grid: list[Cells]) -> bool:
    labels = [flat_text(label) for label, _ in _pairs(grid) if not _has_link(label)]
    words = [text for text in labels if width(text) <= 48 and any(map(str.isalpha, text))]
    return len(set(words)) > 0.8 * len(_pairs(grid)) > 0


def _offer_as_labels(listing: Listing, header_lines: list[Element], grid: list[Cells]) -> None:
    pairs = _pairs(grid)
    are_bold = all(_is_bold(label) and not _is_bold(value) for label, value in pairs if flat_text(value))
    listing.may_be_labels = True
    listing.looks_like_labels = are_bold or are_unlike([flat_text(value) for _, value in pairs[len(grid[0]) // 2 :]])
    listing.rows[0].elements += header_lines


def _is_regular(grid: list[Cells]) -> bool:
    """With no headers, a table whose cells each hold several values, or whose lines take turns, lays out a list."""
    lines = grid[:20]
    takes_turns = sum(len(set(one)) != len(set(other)) for one, other in pairwise(lines)) > 0.7 * len(lines)
    has_cards = all(any(len(cell.xpath(".//*[normalize-space(text())]")) > 1 for cell in line) for line in lines[1:4])
    varies = any(len({flat_text(cell) for cell in cells}) > len(lines) / 2 for cells in zip(*lines, strict=False))
    worded = sum(any(map(str.isalnum, "".join(map(flat_text, cells)))) for cells in zip(*lines, strict=False))
    return len(grid) > 2 and varies and worded > 1 and not takes_turns and not (has_cards and not _may_be_labels(grid))


def _is_calendar(grid: list[Cells]) -> bool:
    return len(grid[0]) == 7 and all(len(flat_text(cell)) <= 2 for line in grid[:6] for cell in line)


def _link_in(cell: Element, without: Container[Element] = ()) -> Element | None:
    links = (
        [link for link in cell.iter("a") if link.get("href", "#")[:1] != "#" or "/" in link.get("href", "")]
        if len(cell)
        else []
    )
    return max((link for link in links if link not in without), key=lambda link: len(flat_text(link)), default=None)


def _has_link(cell: Element) -> bool:
    return _link_in(cell) is not None


def _rows(
    markup: Markup, lines: dict[Element, Cells], own: list[Element], grid: list[Cells], headers: list[str]
) -> list[Row]:
    buttons, actions = buttons_among(own, len(grid)), actions_among(own)
    wordless = wordless_values(markup, grid) if headers else {}
    above = own[0].getprevious()
    heading = _build_of(above) if len(lines.get(above, ())) == 1 else None
    spans = [{(cell, n) for n, cell in enumerate(cells[1:]) if cell is cells[n]} for cells in grid]
    always = set.intersection(*({n for _, n in own} for own in spans))
    wide_in_all = {cell for own in spans for cell, n in own if n in always}
    rows = []
    for line, cells in zip(own, grid, strict=True):
        row = Row([], [line], is_cut=any(map(flat_text, set(lines[line]).difference(cells))))
        for number, cell in enumerate(cells):
            label = headers[number] if number < len(headers) else ""
            # A cell under several headers holds for each of them, unless it begins its line, as a remark does.
            is_shared = cell is not cells[0] and label and label != headers[number - 1] and cell not in wide_in_all
            if not number or cell is not cells[number - 1] or is_shared:
                leaf = Leaf(f"column_{number + 1}", wordless.get(cell, "") if label else "", label=label)
                leaves = [leaf] if leaf.text else _leaves(markup, cell, leaf, buttons, actions)
                row.leaves += leaves
                row.cells |= {leaf.path: cell for leaf in leaves}
        # A fold is a line of one wide cell, right under its row. One like that above the first row heads the next rows.
        below = lines.get(line.getnext(), ())
        is_wide = len(below) == 1 and below[0].tag != "th" and _span(below[0], "colspan") > 1
        if is_wide and _build_of(line.getnext()) != heading:
            row.elements.append(line.getnext())
            row.leaves += Outliner(markup, buttons, is_page=False).read(below, "fold", within="details")
        # A long table may repeat its header.
        if row.texts and any(leaf.text != leaf.label for leaf in row.leaves):
            rows.append(row)
    return without_sums(rows[:-1] if rows and _is_pager(rows[-1]) else rows, grid)


def _build_of(line: Element) -> list[tuple[str, str]]:
    return [(it.tag, name_of(it)) for it in islice(line.iter(), 3)]


def _is_pager(row: Row) -> bool:
    words = re.findall(r"\w+", " ".join(row.texts))
    numbers = [int(word) for word in words if word.isdecimal() and len(word) < 6]
    are_linked = len(row.elements[0].findall(".//a")) >= len(numbers) - 1
    return are_linked and len(numbers) > max(1, len(words) - 3) and all(b == a + 1 for a, b in pairwise(numbers[:3]))


def _without_header(text: str, cell: Element, header: str) -> str:
    """A cell may say its header again, for small screens or screen readers. Not every snapshot shows it as hidden."""
    first = " ".join(next(filter(str.strip, cell.itertext()), "").split())
    is_label = header and first.endswith((":", "：")) and letters(first).endswith(letters(header))
    return text.removeprefix(first).lstrip() if is_label else text


def _leaves(markup: Markup, cell: Element, leaf: Leaf, buttons: set[Element], actions: set[Element]) -> list[Leaf]:
    """A cell is one value, but for its picture, a price that is struck out, and the actions beside its text."""
    if not len(cell):
        leaf.text = whole_text(cell, element_text(cell))
        return [leaf] if leaf.text else []
    struck = [it for it in cell.iterdescendants() if strikes(it) and amount_in(flat_text(it))][:1]
    footnotes = cell.xpath(".//sup[a[starts-with(@href, '#')]]")
    aside = {*struck, *footnotes, *buttons.intersection(cell.iter())}
    own_actions = actions.intersection(cell.iter())
    text = element_text(cell, aside | own_actions)
    if own_actions and any(map(str.isalnum, text)):
        text = re.sub(r"(?m)^[\s|·]*$\n?|[\s|·]+$", "", text)  # what stood between them
        anchor = _link_in(cell, {inner for it in own_actions for inner in it.iter("a")})
    else:
        text = (element_text(cell, aside) if own_actions else text) or element_text(cell, buttons)
        anchor = _link_in(cell)
    leaf.text = whole_text(cell if anchor is None else anchor, _without_header(text, cell, leaf.label))
    leaf.link = "" if anchor is None else markup.absolute(anchor.get("href")) or ""
    leaf.exact = str(cell.xpath("string(.//@datetime)"))
    leaves = [leaf] if leaf.text or leaf.link else []
    leaves += [Leaf(f"{leaf.path}/del", flat_text(it), "struck") for it in struck]
    if not leaf.text and (image := next(filter(None, map(markup.image_in, cell.iter("img"))), None)):
        leaves.append(Leaf(f"{leaf.path}/@src", "", "image", image, leaf.label))
    return leaves
