"""Sites as functions, each with a script's part written out, so that learning is tested with no browser."""

import asyncio
import json
import random
from urllib.parse import parse_qsl, urlsplit

from ajaxspider.direct.engine import Visit
from ajaxspider.direct.learner import Learner
from ajaxspider.direct.samples import Sample
from ajaxspider.explorer.job import PageJob
from ajaxspider.guard.readonly import Guard
from ajaxspider.page.control import Control
from ajaxspider.page.data import data_in
from ajaxspider.page.document import Document
from ajaxspider.page.exploration import Exploration, Link, State
from ajaxspider.page.http import Exchange, PageReply, PageRequest
from ajaxspider.page.options import Options
from ajaxspider.words.vocabulary import Words

HOST = "http://site.example"
NEXT = Control(1, "click", "button", "button", "Next")
GUARD = Guard(Words.load({}))


def word(*seed):
    return "".join(random.Random(repr(seed)).choices("bcdfghjklmnpqrstvwxz", k=14))


def comments(post, count):
    return [{"id": 1000 * post + n + 7, "text": word(post, n)} for n in range(count)]


class Browser:
    """Runs a page's script, which is a function of this object and the post's number."""

    def __init__(self, site):
        self.site, self.exchanges, self.lines, self.links = site, [], [], []

    def fetch(self, path, body=None, headers=None):
        encoded = json.dumps(body).encode() if body else b""
        request = PageRequest(HOST + path, "data", "POST" if body else "GET", headers or {}, encoded)
        reply = self.site.reply(request)
        exchange = Exchange(request, NEXT if self.exchanges else None, reply=reply, data=data_in(reply))
        self.exchanges.append(exchange)
        return reply.body.decode() if exchange.data is None else exchange.data

    def show(self, rows):
        self.lines += [f"Posted: {row['text']}" for row in rows]


class Site:
    """``answer`` gets a request's path, and its query with its JSON body. It is also the Network and the Cookies."""

    def __init__(self, answer, script, markup=lambda post: ""):
        self.answer, self.script, self.markup = answer, script, markup
        self.asked = []

    def reply(self, request):
        parts = urlsplit(request.url)
        value = self.answer(parts.path, dict(parse_qsl(parts.query)) | json.loads(request.body or "{}"))
        value, headers = value if isinstance(value, tuple) else (value, ())
        return PageReply(200, headers, (value if isinstance(value, str) else json.dumps(value)).encode())

    async def fetch(self, request, timeout, waiting):
        self.asked.append(request)
        return self.reply(request)

    def header_for(self, url):
        return ""

    def take_from(self, url, reply):
        pass

    def document(self, post):
        html = f"<h1>{word('title', post)}</h1><p>Loading…</p>{self.markup(post)}"
        return Document(f"{HOST}/post/{post}.html", PageReply(200, (), html.encode()))

    def sample(self, post):
        browser, document = Browser(self), self.document(post)
        self.script(browser, post)
        text = "\n".join([document.text.replace("Loading…", ""), *browser.lines])
        state = State(
            0, document.url, "", text, links=tuple(Link(HOST + path, "Remove", "danger") for path in browser.links)
        )
        return Sample(document, Exploration(document.url, 200, [state], "exhausted", "chromium"), browser.exchanges, "")

    def learn(self, *posts, learner=None):
        self.learner = learner or Learner()
        return [asyncio.run(self.learner.study(self.sample(post))) for post in posts][-1]

    def read(self, post, options=None):
        job = PageJob(self.document(post), options or Options(), 1000, 60, self, GUARD, bool)
        return asyncio.run(Visit(job, self).read(self.learner.recipe)).states[0]
