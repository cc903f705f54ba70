"""Has LibreOffice, where it is installed, turn a document of an older format into a .docx."""

import io
import re
import shutil
import subprocess
from html import escape
from pathlib import Path

import olefile

from ajaxspider.attachments.contents import Unreadable

OLD_DOCUMENTS = {"doc": "MS Word 97", "rtf": "Rich Text Format", "odt": "writer8"}  # with LibreOffice's filters
NAME = "ajaxspider-attachment"
WHAT_IS_MISSING = "its headers, ticks and raised figures may be missing"
# A document is untrusted: it may run no macro, and fetch no linked file or picture. The proxy is a closed port.
SETTINGS = {
    "Office.Common/Security/Scripting": {"DisableMacrosExecution": "true", "BlockUntrustedRefererLinks": "true"},
    "Office.Writer/Content/Update": {"Link": "2"},  # never
    "Inet/Settings": {
        "ooInetProxyType": "2",
        **dict.fromkeys(("ooInetHTTPProxyName", "ooInetHTTPSProxyName"), "127.0.0.1"),
        **dict.fromkeys(("ooInetHTTPProxyPort", "ooInetHTTPSProxyPort"), "1"),
    },
}


def as_docx(body: bytes, kind: str, scratch: Path) -> bytes:
    """Raises Unreadable, which says what a reading without LibreOffice lacks."""
    is_oldest = kind == "doc" and _is_of_word_95(body)
    if not (program := shutil.which("soffice") or shutil.which("libreoffice")):
        if is_oldest:
            raise Unreadable("unsupported", "install LibreOffice to read the files of Word 6 and 95")
        raise Unreadable("partial", f"{WHAT_IS_MISSING}: install LibreOffice to read .{kind} files whole")
    source, converted, profile = scratch / f"{NAME}.{kind}", scratch / f"{NAME}.docx", scratch / "profile"
    if not profile.exists():
        _make_profile(profile)
    source.write_bytes(body)
    converted.unlink(missing_ok=True)
    reader = "MS Word 95" if is_oldest else OLD_DOCUMENTS[kind]
    options = [f"-env:UserInstallation={profile.as_uri()}", "--headless", f"--infilter={reader}"]
    subprocess.run([program, *options, "--convert-to", "docx", source.name], cwd=scratch, check=False)
    if not converted.exists():
        raise Unreadable("partial", f"{WHAT_IS_MISSING}: LibreOffice could not open it")
    return converted.read_bytes()


def without_own_name(html: str, scratch: Path) -> str:
    """LibreOffice fills a field for the file's name or path with that of the copy which it was given."""
    return re.sub(rf"(?:{re.escape(escape(str(scratch.resolve())))}.)?{NAME}(?:\.(?:doc|rtf|odt))?", "…", html)


def _is_of_word_95(body: bytes) -> bool:
    """Or of Word 6, which has the same format."""
    try:
        with olefile.OleFileIO(io.BytesIO(body)) as container:
            return bool(container.openstream("WordDocument").read(2) == b"\xdc\xa5")
    except OSError:
        return False


def _make_profile(profile: Path) -> None:
    items = (
        f'<item oor:path="/org.openoffice.{path}"><prop oor:name="{name}"><value>{value}</value></prop></item>'
        for path, values in SETTINGS.items()
        for name, value in values.items()
    )
    (profile / "user").mkdir(parents=True)
    (profile / "user/registrymodifications.xcu").write_text(
        f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{"".join(items)}</oor:items>'
    )
