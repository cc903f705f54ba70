import re
from collections import Counter

from ajaxspider.browser.agent import agent_source, modules
from tests.support.running import ROOT


def test_every_module_is_in_the_script():
    assert sorted(modules("agent") | modules("worker")) == sorted(
        path.stem for path in (ROOT / "ajaxspider/browser/js").glob("*.js")
    )


def test_no_two_modules_declare_one_name():
    """The later of two functions would replace the earlier without a word."""
    names = Counter(re.findall(r"^(?:async function|function|class|const|let) (\w+)", agent_source(), re.MULTILINE))
    assert [name for name, times in names.items() if times > 1] == []


def test_no_module_syntax_is_left():
    assert re.findall(r"^(?:import|export)\b.*", agent_source(), re.MULTILINE) == []
