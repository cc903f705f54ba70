"""The drawing commands and annotations of a PDF's page."""

from tests.support.documents import pdf

PROSE = "The people who work in the harbour are paid by the town, and so is whoever works on the"
HALF = "the people who work in the harbour are paid"
TIMES = "/BaseFont/Times-Roman"
WIDTH = 5.4  # of a letter of Courier at 9 points


def at(x, y, text, size=9, setting=""):
    return f"q BT {setting} /F1 {size} Tf {x} {y} Td ({text}) Tj ET Q "


def rules(*strokes):
    return "".join(f"{x} {y} m {to_x} {to_y} l S " for x, y, to_x, to_y in strokes)


def rows(table, xs, top=800, step=14):
    return "".join(
        at(x, top - step * y, text) for y, row in enumerate(table) for x, text in zip(xs, row, strict=True) if text
    )


def form(page, *fields, drawings=()):
    """The first fields draw the commands in ``drawings``, each in a box of 200 by 40 points."""
    fields = [f"{it}/AP<</N {50 + n} 0 R>>" if n < len(drawings) else it for n, it in enumerate(fields)]
    names = " ".join(f"{9 + number} 0 R" for number in range(len(fields)))
    file = pdf(page).replace(b"/Contents 5 0 R", f"/Contents 5 0 R/Annots[{names}]".encode())
    file = file.replace(b"/Type/Catalog", f"/Type/Catalog/AcroForm<</Fields[{names}]>>".encode())
    objects = "".join(f"{9 + n} 0 obj <</Subtype/Widget/T(f{n}){it}>> endobj " for n, it in enumerate(fields))
    box = "/Subtype/Form/BBox[0 0 200 40]/Resources<</Font<</F1 3 0 R>>>>"
    for n, commands in enumerate(drawings):
        objects += f"{50 + n} 0 obj <<{box}/Length {len(commands)}>>stream\n{commands}\nendstream endobj "
    return file[: file.index(b"xref")] + f"{objects}trailer <</Root 1 0 R>>".encode()
