"""Reads one page by its template's recipe. Its requests pass the same rules, guard and network as a browser's."""

from dataclasses import replace
from typing import Protocol

from msgspec import structs

from ajaxspider.direct.answers import Answer, PageFacts
from ajaxspider.direct.parameters import Parameters, request_of
from ajaxspider.direct.reading import Reading
from ajaxspider.direct.recipe import Call, NeedsBrowser, Recipe
from ajaxspider.explorer.audit.audit import audit
from ajaxspider.explorer.audit.evidence import Evidence
from ajaxspider.explorer.job import PageJob
from ajaxspider.explorer.session.replay import Replay
from ajaxspider.guard.rules import Rules
from ajaxspider.guard.tokens import PageSecrets, cookies_in
from ajaxspider.page.control import Control
from ajaxspider.page.data import data_in
from ajaxspider.page.document import Document
from ajaxspider.page.exploration import Exploration, State
from ajaxspider.page.http import Exchange, PageReply, PageRequest, Refused, Unanswered
from ajaxspider.page.limits import Clock, PageStopped
from ajaxspider.politeness.urls import origin

MAX_BYTES = 32 << 20  # of one page's replies, which all go into one state


class Cookies(Protocol):
    """The crawl's jar, in the browser's place."""

    def header_for(self, url: str) -> str: ...

    def take_from(self, url: str, reply: PageReply) -> None: ...


class Visit:
    """One page's requests. Their replies are remembered, so that a browser that takes over does not ask again."""

    def __init__(self, job: PageJob, cookies: Cookies) -> None:
        self.exchanges: list[Exchange] = []
        self._job = job
        self._cookies = cookies
        self._clock = Clock(job.timeout, job.stopping)
        self._replay = Replay(job.memory)
        self._rules = Rules(job.options, job.guard.words, job.guard)
        self._bytes = 0

    async def read(self, recipe: Recipe) -> Exploration:
        """Raises NeedsBrowser."""
        document = self._job.document
        cookies = self._cookies.header_for(document.url)
        self._rules.evidence.secrets = PageSecrets(document.url, lambda: document.html, lambda: cookies_in(cookies))
        reading = Reading(document.url, PageFacts(document, cookies), self._ask)
        await reading.follow(recipe)
        exploration = exploration_of(document, reading, recipe)
        if reading.may_promise_more:  # all else that the audit looks for is ruled out by how the text was made
            self._audit(exploration.states[0])
        return structs.replace(exploration, requests=len(self.exchanges), seconds=self._clock.elapsed())

    def _audit(self, state: State) -> None:
        document, steps = self._job.document, range(len(self.exchanges))
        evidence = Evidence(
            document.url, state.text.split("\n"), document.text, self.exchanges, steps, links=state.links
        )
        for doubt in audit(evidence, self._job.guard.words).doubts:
            raise NeedsBrowser(doubt.evidence)

    async def _ask(self, call: Call, parameters: Parameters, control: Control | None) -> Answer:
        request = self._as_from_the_page(request_of(call.method, parameters))
        if len(self.exchanges) > self._job.max_states or self._bytes > MAX_BYTES:
            raise NeedsBrowser("it is too long")
        if self._rules.request_refusal(request, control):
            raise NeedsBrowser("one of its requests is refused")
        try:
            self._clock.check()
            reply = await self._job.network.fetch(request, self._clock.request_timeout, self._clock.paused)
        except (PageStopped, Refused, Unanswered, ValueError) as error:
            raise NeedsBrowser(str(error)) from None
        self._cookies.take_from(request.url, reply)
        if reply.status != 200 or not reply.is_whole:
            raise NeedsBrowser(f"a request failed, with status {reply.status}")
        self._bytes += len(reply.body)
        self._replay.remember(request, reply)
        self.exchanges.append(exchange := Exchange(request, control, len(self.exchanges), reply=reply))
        exchange.data = data_in(reply)
        return Answer(reply, exchange.data)

    def _as_from_the_page(self, request: PageRequest) -> PageRequest:
        """With the headers that a browser adds."""
        url = self._job.document.url.partition("#")[0]
        site = origin(url)
        is_own = request.url.startswith(f"{site}/")
        headers = {**request.headers, "Referer": url if is_own else f"{site}/"}
        if request.method == "POST" or not is_own:
            headers["Origin"] = site
        if cookies := self._cookies.header_for(request.url):
            headers["Cookie"] = cookies
        return replace(request, headers=headers)


def exploration_of(document: Document, reading: Reading, recipe: Recipe) -> Exploration:
    """One state: the document as served, and after it the content of the replies."""
    content = reading.content
    served = [line.text for line in document.lines if line.text not in recipe.placeholders]
    known = set(served)
    added = "\n".join([line for line in content.lines if line not in known])
    text = "\n".join([*served, added]).strip("\n")
    end = place if (place := document.html.rfind("</body>")) >= 0 else len(document.html)
    html = f"{document.html[:end]}<div data-ajax-api>{''.join(content.html)}</div>{document.html[end:]}"
    links = document.links
    if content.links:
        links = tuple((content.links | {link.url: link for link in links}).values())
    data = tuple(it.data for answers in reading.answers.values() for it in answers if it.data is not None)
    state = State(0, document.url, document.title, text, html, links=links, data=data)
    return Exploration(
        document.url,
        document.reply.status,
        [state],
        "exhausted",
        "api",
        served_characters=len(text) - len(added),
        script_characters=len(added),
    )
