"""Small decks of one slide."""

from ajaxspider.attachments.office import packed

SCHEMAS = "http://schemas.openxmlformats.org"
LINKS, DRAWING = f"{SCHEMAS}/officeDocument/2006/relationships", f"{SCHEMAS}/drawingml/2006"
NAMES = f'xmlns:p="{SCHEMAS}/presentationml/2006/main" xmlns:a="{DRAWING}/main" xmlns:r="{LINKS}"'


def deck(shapes, kind="", part="", content="", timing=""):
    def link(kind, target):
        one = f'<Relationship Id="a" Type="{LINKS}/{kind}" Target="{target}"/>'
        return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{one}</Relationships>'

    parts = {
        "presentation.xml": f'<p:presentation {NAMES}><p:sldIdLst><p:sldId r:id="a"/></p:sldIdLst></p:presentation>',
        "_rels/presentation.xml.rels": link("slide", "slides/slide1.xml"),
        "slides/slide1.xml": f"<p:sld {NAMES}><p:cSld><p:spTree>{shapes}</p:spTree></p:cSld>{timing}</p:sld>",
    }
    if part:
        parts |= {"slides/_rels/slide1.xml.rels": link(kind, f"../{part}"), part: content}
    return packed({f"ppt/{name}": xml.encode() for name, xml in parts.items()})


def line(text, bullet="", level=0):
    return f'<a:p><a:pPr lvl="{level}">{bullet}</a:pPr><a:r><a:t>{text}</a:t></a:r></a:p>'


def shape(lines, attributes=""):
    return f"<p:sp><p:nvSpPr><p:cNvPr {attributes}/></p:nvSpPr><p:txBody>{lines}</p:txBody></p:sp>"
