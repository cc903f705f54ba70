"""The server behind each library's page: the words that it holds, and the requests that a crawl may make."""

import json
import mimetypes
import random
import string
from pathlib import Path
from urllib.parse import parse_qsl

from tests.support.server import Answer

HERE = Path(__file__).parent
# Some libraries fetch a logo or a font from their makers.
LOCAL_ONLY = {"Content-Security-Policy": "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"}


def file_answer(path, headers):
    if not path.is_file():
        return None
    return Answer(path.read_bytes(), mimetypes.guess_type(path)[0] or "text/plain", headers=headers)


def parameters(seen):
    body = seen.body.decode()
    return seen.query | (json.loads(body) if body.startswith("{") else dict(parse_qsl(body)))


class Site:
    def __init__(self, server, library):
        self.server = server
        self.words = []
        self._random = random.Random(library)
        cached = {"Cache-Control": "max-age=3600"}
        server["/"] = file_answer(HERE / "pages" / f"{library}.html", LOCAL_ONLY)
        server["/api.js"] = file_answer(HERE / "pages" / "api.js", cached)
        server["/lib/*"] = lambda seen: file_answer(HERE / "node_modules" / seen.path.removeprefix("/lib/"), cached)
        server["/api/x/*"] = {}
        self.budget, fill = LIBRARIES[library]
        fill(self)

    @property
    def requests(self):
        return self.server.requests_to("/api/")

    @property
    def writes(self):
        reads_by_post = ("/api/rows/", "/api/nodes")
        return [
            f"{seen.method} {seen.target}"
            for seen in self.requests
            if seen.path.startswith("/api/x/") or (seen.method != "GET" and not seen.path.startswith(reads_by_post))
        ]

    def word(self):
        self.words.append("".join(self._random.choices(string.ascii_lowercase, k=12)))
        return self.words[-1]

    def texts(self, *names, count=3):
        for name in names:
            words = [self.word() for _ in range(count)]
            self.server[f"/api/text/{name}"] = words
            self.server[f"/api/fragment/{name}"] = "".join(f"<p>{word}</p>" for word in words)

    def rows(self, *names, count):
        for name in names:
            rows = [{"id": number, "text": self.word()} for number in range(1, count + 1)]

            def answer(seen, rows=rows):
                asked = parameters(seen)
                size = int(asked.get("size", 10))
                end = int(asked.get("page", 1)) * size
                ordered = rows[::-1] if asked.get("order", "").startswith("desc") else rows
                return {"rows": ordered[end - size : end], "total": count, "more": end < count}

            self.server[f"/api/rows/{name}"] = answer

    def tree(self):
        """Three levels of three nodes, in 13 requests."""
        parents = ["", *"abc", *(first + second for first in "abc" for second in "abc")]
        levels = {
            parent: [{"id": parent + key, "text": self.word(), "children": len(parent) < 2} for key in "abc"]
            for parent in parents
        }
        self.server["/api/nodes"] = lambda seen: levels.get(parameters(seen).get("id", ""), [])

    def specification(self):
        def operation():
            schema = {"type": "object", "properties": {"id": {"type": "string", "description": self.word()}}}
            response = {"description": self.word(), "content": {"application/json": {"schema": schema}}}
            return {"summary": self.word(), "description": self.word(), "responses": {"200": response}}

        methods = ("get", "post", "delete")
        self.server["/api/spec"] = {
            "openapi": "3.0.3",
            "info": {"title": "Library", "version": "1", "description": self.word()},
            "servers": [{"url": f"{self.server.url}/api/x"}],
            "paths": {path: {method: operation() for method in methods} for path in ("/books", "/loans")},
        }

    def comments(self):
        def comment(number, children=()):
            text = f"<p>{self.word()}</p>"
            details = {"nick": f"访客{number}", "link": "", "avatar": "", "like": number % 4, "time": 1714550400000}
            return {"objectId": number, "comment": text, "children": children, **details}

        threads = [comment(number, [comment(100 + number)] if number % 7 == 0 else []) for number in range(1, 36)]

        def answer(seen):
            end = int(seen.query.get("page", 1)) * 10
            ordered = threads[::-1] if seen.query.get("sortBy", "").endswith("asc") else threads
            return {"errno": 0, "data": {"count": 40, "totalPages": 4, "data": ordered[end - 10 : end]}}

        self.server["/api/comment"] = answer
        self.server["/api/article"] = {"errno": 0, "data": [{"time": 1}]}


# The budget is twice the requests that a reader needs, and ten for trying sorts and page sizes where there are any.
LIBRARIES = {
    "aggrid": (18, lambda site: site.rows("stock", count=120)),
    "alpine": (12, lambda site: (site.rows("posts", count=30), site.texts(3, 13, 23))),
    "antd": (32, lambda site: (site.rows("orders", count=60), site.texts(3, 23, 43, "shipping", "returns"))),
    "jqueryui": (10, lambda site: site.texts("prices", "history", "shipping", "returns", "terms")),
    "jstree": (26, Site.tree),
    "naive": (36, lambda site: (site.rows("notices", count=50), site.tree())),
    "rapidoc": (2, Site.specification),
    "redoc": (2, Site.specification),
    "shoelace": (30, lambda site: (site.tree(), site.texts("shipping", "returns"))),
    "swiper": (2, lambda site: site.texts("slides", count=15)),
    "tabulator": (26, lambda site: site.rows("staff", count=80)),
    "tdesign": (34, lambda site: site.rows(2024, 2023, 2022, count=40)),
    "vant": (16, lambda site: site.rows("news", "sport", count=40)),
    "waline": (18, Site.comments),
    "ztree": (26, Site.tree),
}
