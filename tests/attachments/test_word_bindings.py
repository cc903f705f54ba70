"""The content controls that Word fills from a file's data."""

import io
import zipfile

import pytest

from ajaxspider.attachments.formats import read
from tests.support.documents import run, word_file

TEXT, DATE = "<w:text/>", '<w:date w:fullDate="2026-03-01T00:00:00Z"/>'
CHOICES = '<w:dropDownList><w:listItem w:value="n" w:displayText="North"/></w:dropDownList>'


def bound(kind, stores, path="/a:fare[1]/a:pier[1]"):
    binding = f'<w:dataBinding w:prefixMappings="xmlns:a=\'urn:a\'" w:xpath="{path}" w:storeItemID="{{b}}"/>'
    control = f"<w:sdt><w:sdtPr>{binding}{kind}</w:sdtPr><w:sdtContent>{run('Sa')}{run('ved')}</w:sdtContent></w:sdt>"
    with zipfile.ZipFile(file := io.BytesIO(word_file(f"<w:p>{run('At ')}{control}</w:p>")), "a") as package:
        for name, xml in stores.items():
            package.writestr(f"{name}.xml", xml)
    return file.getvalue()


def data(value):
    return f'<fare xmlns="urn:a" zone="4"><pier>{value}</pier></fare>'


@pytest.mark.parametrize(
    ("kind", "value", "text", "problem"),
    [
        (TEXT, "Quay", "At Quay", None),
        ("", "Quay", "At Quay", None),
        (CHOICES, "n", "At North", None),
        ("<w:checkbox/>", "true", "At ☒", None),
        (DATE, "2026-03-01T00:00:00", "At Saved", None),
        (DATE, "2027-04-02T00:00:00", "At 2027-04-02", None),
        ("<w:date/>", "2027-04-02T00:00:00", "At Saved", None),
        ('<w:dropDownList w:lastValue="3"/>', "3", "At Saved", None),
        (TEXT, "<name>Saved</name><id>7</id>", "At Saved", None),
        ("<w:picture/>", "AAAA", "At Saved", None),
        (f"<w:showingPlcHdr/>{TEXT}", "", "At Saved", None),
        (TEXT, "", "At Saved", "partial"),
        ("", "&lt;package>&lt;body>&lt;t>Saved&lt;/t>&lt;/body>&lt;/package>", "At Saved", None),
        ("", "&lt;package>&lt;body>&lt;t>Quay&lt;/t>&lt;/body>&lt;/package>", "At Saved", "partial"),
        ("<w:repeatingSection/>", "Quay", "At Saved", "partial"),
    ],
)
def test_a_bound_control_gives_its_data_or_is_admitted(kind, value, text, problem, tmp_path):
    contents = read(bound(kind, {"customXml/item1": data(value)}), tmp_path)
    assert (contents.text, contents.problem) == (text, problem)


@pytest.mark.parametrize(
    ("path", "text"),
    [("/a:fare/@zone", "At 4"), ("/a:fare/a:boat", "At Saved"), ("/b:fare[", "At Saved"), ("1 + 1", "At Saved")],
)
def test_a_path_into_the_documents_properties_or_to_nothing(path, text, tmp_path):
    contents = read(bound(TEXT, {"docProps/core": data("Quay")}, path), tmp_path)
    assert (contents.text, contents.problem) == (text, None)


def test_the_data_that_a_control_names_comes_before_other_data_of_its_kind(tmp_path):
    stores = {"customXml/item1": data("Other"), "customXml/item2": data("Quay")}
    stores["customXml/itemProps2"] = '<ds:datastoreItem xmlns:ds="ds" ds:itemID="{B}"/>'
    assert read(bound(TEXT, stores), tmp_path).text == "At Quay"


def test_properties_that_were_never_written_cost_no_text(tmp_path):
    assert read(bound(TEXT, {"docProps/core": "\0" * 9}), tmp_path).text == "At Saved"
