"""Says a recipe in words."""

import json
import re
from collections.abc import Iterator
from urllib.parse import unquote

from ajaxspider.direct.learning import learn_calls
from ajaxspider.direct.parameters import request_of
from ajaxspider.direct.recipe import PAGE, Call, More, NeedsBrowser, Parameter, Recipe, Source
from ajaxspider.direct.samples import Sample
from ajaxspider.direct.sources import describe_name
from ajaxspider.politeness.secrets import is_secret_name, masked

SIGNS = {
    "flag": "{field} is set",
    "no_flag": "{field} is not set",
    "total": "{field} is more than the {rows} seen",
    "pages": "{field} is more than the pages seen",
    "full": "{rows} has {size} rows",
    "any": "{rows} has rows",
}


def describe(recipe: Recipe) -> Iterator[str]:
    """The lines for each call: its address, its paging and its fields."""
    for number, call in enumerate(recipe.calls, 1):
        yield f"{number}. {call.method} {_address(call)}"
        yield from (f"   {line}" for line in _details(call))


def describe_sample(sample: Sample) -> Iterator[str]:
    """What one page suggests. It cannot tell a signature from a fixed value."""
    try:
        calls, _, failures = learn_calls([sample])
    except NeedsBrowser as failure:
        calls, failures = (), [str(failure)]
    yield from describe(Recipe(calls))
    yield from (f"Not understood: {failure}" for failure in failures)


def holds_secrets(recipe: Recipe) -> bool:
    """Whether a fixed value in it may be a login, which must not reach the store."""
    for call in recipe.calls:
        fixed = (it for it in call.parameters if it.first[0].kind == "constant")
        links = " ".join(f"{pattern.prefix}1{pattern.suffix}" for pattern in call.shape.links)
        if any(map(_is_secret, fixed)) or any(map(is_secret_name, call.shape.constants)) or masked(links) != links:
            return True
    return False


def _is_secret(parameter: Parameter) -> bool:
    name = describe_name(parameter.name)
    written = f"?{name}={str(parameter.first[0].value).strip(chr(34))}"
    return name == "authorization" or is_secret_name(name) or masked(written) != written


def _address(call: Call) -> str:
    values = {}
    for parameter in call.parameters:
        source = _likeliest(parameter)
        if parameter.name[0] in ("origin", "path", "query"):
            is_fixed = source.kind == "constant" and not parameter.then
            values[parameter.name] = json.loads(str(source.value)) if is_fixed else "{…}"
    return masked(unquote(request_of(call.method, values).url))


def _details(call: Call) -> Iterator[str]:
    if each := call.each:
        when = f" in which {' and '.join(each.when)} is set" if each.when else ""
        yield f"For each of {each.rows} in {_owner(each.call)}{when}"
    for parameter in call.parameters:
        first, name = _likeliest(parameter), describe_name(parameter.name)
        if parameter.then:
            yield f"Paged by {name}: first {_origin(first)}, then {_origin(parameter.then[0])}"
        elif first.kind != "constant":
            yield f"{name}: {_origin(first)}"
    if call.more:
        yield "Goes on while " + " or ".join(map(_sign, call.more[:3]))
    yield "Shown: " + (", ".join(call.shape.shown) or "nothing")
    if call.shape.links:
        yield "Links from: " + ", ".join(pattern.field for pattern in call.shape.links)


def _likeliest(parameter: Parameter) -> Source:
    """A figure that the page holds too is more likely the page's own than a constant."""
    first, *others = parameter.first
    return others[0] if others and first.kind == "constant" and re.search(r"\d", str(first.value)) else first


def _origin(source: Source) -> str:
    return {
        "constant": str(source.value).strip('"'),
        "absent": "left out",
        "time": "the time",
        "random": "a random figure",
        "call": f"{source.field} of {_owner(source.call)}",
        "row": f"the row's {source.field}",
        "previous": f"the last reply's {source.field}",
        "link": f"as in the address in the last reply's {source.field}",
        "step": f"{source.value} more each time",
    }[source.kind]


def _sign(sign: More) -> str:
    return SIGNS[sign.kind].format(field=sign.field, rows=sign.rows, size=sign.size)


def _owner(call: int) -> str:
    return "the page" if call == PAGE else f"reply {call + 1}"
