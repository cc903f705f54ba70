"""Pieces of a Word file's XML."""

from tests.support.documents import run

LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def paragraph(text, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{run(text) if text else ''}</w:p>"


def numbered(name=1, level=0):
    return f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{name}"/></w:numPr>'


def numbering(way="decimal"):
    levels = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{way}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for depth, text in enumerate(("%1.", "%1.%2"))
    )
    again = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>'
    lists = (f'<w:num w:numId="{n}"><w:abstractNumId w:val="1"/>{again * (n == 3)}</w:num>' for n in (1, 2, 3))
    return f'<w:abstractNum w:abstractNumId="1">{levels}</w:abstractNum>{"".join(lists)}'


def links(**targets):
    items = (f'<Relationship Id="{it}" Type="{LINKS}/{kind}" Target="{to}"/>' for it, (kind, to) in targets.items())
    return f"<Relationships>{''.join(items)}</Relationships>"


def text_box(text):
    shape = f'<shape xmlns="urn:schemas-microsoft-com:vml" style="position:absolute"><w:txbxContent>{paragraph(text)}'
    return f"<w:r><w:pict>{shape}</w:txbxContent></shape></w:pict></w:r>"


def row(*cells):
    return f"<w:tr>{''.join(f'<w:tc>{it}</w:tc>' for it in cells)}</w:tr>"
