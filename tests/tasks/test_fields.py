"""A task's fields that are chosen by a label or a regular expression."""

import pytest
from parsel import Selector

from ajaxspider.errors import AjaxError
from ajaxspider.tasks.format import parse_task
from ajaxspider.tasks.records import value_of

HTML = """<table><tr><td>文　　号：<td>12号<td>Weight<td><b>2</b> kg</table>
  <p class=meta>Source: AP  Editor: Ann Lee</p><dl><dt>Tags</dt><dd>a</dd><dd>b</dd></dl>"""


def field(written):
    return parse_task(f'[[records]]\nname = "a"\ncss = "body"\nfields.it = {written}').records[0].fields["it"]


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ('{ label = "文号" }', "12号"),
        ('{ label = "weight" }', "2 kg"),
        ('{ label = "Editor:" }', "Ann Lee"),
        ('{ label = "Tags" }', "a\nb"),
        ('{ label = "Price" }', None),
        ('{ label = "Weight", css = ".meta" }', None),
        (r"{ label = '文号', regex = '\d+' }", "12"),
        (r"{ css = '.meta', regex = '(\w+):', all = true }", ["Source", "Editor"]),
        (r"{ regex = '(\d) kg' }", "2"),
    ],
)
def test_a_field_is_chosen_by_a_label_or_a_pattern(written, value):
    assert value_of(field(written), Selector(HTML).css("body")[0], ()) == value


@pytest.mark.parametrize(
    "written", ['{ regex = "(" }', '{ label = "a", json = "b" }', '{ label = "" }', "{ all = true }"]
)
def test_a_mistake_names_the_field(written):
    with pytest.raises(AjaxError, match="field 'it'"):
        field(written)
