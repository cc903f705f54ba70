"""Takes apart a table that is set in several runs side by side, as a long list of names is."""

from msgspec.structs import replace

from ajaxspider.records.rows.row import Row


def without_halves(headers: list[str], rows: list[Row]) -> tuple[list[str], list[Row]]:
    """Its headers repeat as a whole. Each run's rows come after those of the run before."""
    sizes = (size for size in range(2, len(headers) // 2 + 1) if headers == headers[:size] * (len(headers) // size))
    if not all(headers) or (size := next(sizes, None)) is None or len(set(headers[:size])) < size:
        return headers, rows
    parts = []
    for start in range(0, len(headers), size):
        paths = {f"column_{start + number + 1}": f"column_{number + 1}" for number in range(size)}
        for row in rows:
            part = Row([], list(row.elements))
            for leaf in row.leaves:
                column, slash, rest = leaf.path.partition("/")
                if column in paths:
                    part.leaves.append(replace(leaf, path=paths[column] + slash + rest))
                    part.cells[part.leaves[-1].path] = row.cells[leaf.path]
            parts += [part] if part.texts else []
    return headers[:size], parts
