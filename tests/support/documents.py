"""Small PDF, Word and Excel files."""

import io
import zipfile

import openpyxl

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
PICTURE = "q 99 0 0 99 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"
# A password check that the empty password fails.
ENCRYPTED = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>"


def lines(*texts):
    return "BT /F1 9 Tf 12 TL 40 800 Td " + " ".join(f"({text}) '" for text in texts) + " ET"


def pdf(*pages, trailer="", font="/BaseFont/Courier"):
    """Each page is given as its drawing commands."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    parts = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]/MediaBox[0 0 595 842]/Resources<</Font<</F1 3 0 R>>>>>>",
        f"<</Type/Font/Subtype/Type1{font}>>",
    ]
    for commands in pages:
        parts.append(f"<</Type/Page/Parent 2 0 R/Contents {len(parts) + 2} 0 R>>")
        parts.append(f"<</Length {len(commands)}>>stream\n{commands}\nendstream")
    file, offsets = "%PDF-1.7\n", []
    for index, part in enumerate(parts):
        offsets.append(f"{len(file):010} 00000 n \n")
        file += f"{index + 1} 0 obj {part} endobj\n"
    index = f"xref\n1 {len(parts)}\n{''.join(offsets)}trailer <</Root 1 0 R/Size {len(parts) + 1}{trailer}>>"
    return f"{file}{index}\nstartxref\n{len(file)}\n%%EOF".encode()


def archive(name, content, others=None):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as opened:
        for member in ({name: content} | (others or {})).items():
            opened.writestr(*member)
    return file.getvalue()


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def word_file(body, **parts):
    """``parts`` are the contents of other parts, such as numbering or header1."""
    roots = {"document": f"<w:body>{body}</w:body>", **parts}
    xml = {f"word/{name}.xml": f'<w:{name} xmlns:w="{WORD}">{inner}</w:{name}>' for name, inner in roots.items()}
    return archive("word/document.xml", "", xml)


def docx(paragraph, *cells):
    table = "<w:tbl><w:tr>" + "".join(f"<w:tc><w:p>{run(cell)}</w:p></w:tc>" for cell in cells) + "</w:tr></w:tbl>"
    return word_file(f"<w:p>{run(paragraph)}</w:p>{table}")


def xlsx(*rows, **cells):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for name, value in cells.items():
        book.active[name] = value
    return saved(book)


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()
