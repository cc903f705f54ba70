"""Follows a recipe on one page."""

from collections.abc import Awaitable, Callable, Iterator

from ajaxspider.direct.answers import Answer, PageFacts, Row
from ajaxspider.direct.content import Content, check_shape
from ajaxspider.direct.paging import says_more
from ajaxspider.direct.parameters import Parameters
from ajaxspider.direct.recipe import PAGE, Call, Each, NeedsBrowser, Recipe
from ajaxspider.direct.sources import ABSENT, UNKNOWN, Context, Facts, agreed_value, describe_name
from ajaxspider.page.control import Control

# Answers a call with these parameters, which this control would have caused. None if it is known to have no answer.
Ask = Callable[[Call, Parameters, Control | None], Awaitable[Answer | None]]


class Unforeseen(NeedsBrowser):
    """A recipe asks a sample for a reply that it does not have."""


class Reading:
    """Makes a recipe's calls in order, and gathers their content. Any doubt raises NeedsBrowser."""

    def __init__(self, url: str, page: PageFacts, ask: Ask) -> None:
        self.content = Content(url)
        self.answers: dict[int, list[Answer]] = {}  # by call
        self.may_promise_more = False  # a list's last reply has a field of its own, such as a total
        self._page = page
        self._ask = ask
        self._facts: dict[int, Facts] = {PAGE: page}

    async def follow(self, recipe: Recipe) -> None:
        for index, call in enumerate(recipe.calls):
            answers = self.answers[index] = []
            asked: set[str] = set()
            for row in self._rows(call.each) if call.each else [Row("")]:
                context = Context(self._facts, row.fields)
                parameters = _parameters(call, context)
                if (key := repr(parameters)) not in asked:
                    asked.add(key)
                    pages = await self._pages(call, parameters, context)
                    self.may_promise_more |= _has_own_field(pages[-1].rows[0], call)
                    answers += pages
            if answers and not call.each:
                self._facts[index] = answers[0].facts

    async def _pages(self, call: Call, parameters: Parameters, context: Context) -> list[Answer]:
        answers: list[Answer] = []
        control, is_certain = call.control, True
        while (answer := await self._ask(call, parameters, control)) is not None:
            check_shape(answer, call)
            answers.append(answer)
            is_new = self.content.add(answer, call.shape)
            signs = [says_more(sign, answers, self._page) for sign in call.more]
            if not any(signs) or not (is_new or is_certain):
                return answers
            if not is_new:
                raise NeedsBrowser("a reply promises more, and has nothing new")
            # While the signs disagree, one more request settles it and nothing can be lost.
            control, is_certain = call.pager, all(signs)
            context.previous, context.last = answer.facts, parameters
            try:
                parameters = _parameters(call, context)
            except NeedsBrowser:
                if is_certain:
                    raise
                return answers
        if is_certain:
            raise Unforeseen("it would make a request that the browser did not")
        return answers

    def _rows(self, each: Each) -> Iterator[Row]:
        rows = self._page.rows if each.call == PAGE else (row for it in self.answers[each.call] for row in it.rows)
        for row in rows:
            if row.path == each.rows:
                verdicts = set(map(row.is_set, each.when))
                if len(verdicts) > 1:
                    raise NeedsBrowser(f"the samples do not show which of {each.rows} have more to them")
                if False not in verdicts:
                    yield row


def _has_own_field(outside: Row, call: Call) -> bool:
    return any(outside.is_set(name) for name in outside.fields if name not in call.shape.shown)


def _parameters(call: Call, context: Context) -> Parameters:
    parameters = {}
    for parameter in call.parameters:
        name, sources = parameter.name, parameter.then if context.last else parameter.first
        if not sources and parameter.first[0].kind in ("time", "random"):
            sources = parameter.first
        value = agreed_value(name, sources, context) if sources else context.last.get(name, ABSENT)
        if value is UNKNOWN:
            raise NeedsBrowser(f"nothing on the page gives {describe_name(name)}")
        if value is not ABSENT:
            parameters[name] = value
    return parameters
