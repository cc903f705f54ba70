"""The site and the spider that the fixtures were made with. Changing either means making the fixtures again."""

from tests.support.server import page

POSTS = [f"/post/{number}" for number in range(6)]
SPIDER = """
    from ajaxspider import AjaxSpider
    from ajaxspider.browser.options import Options

    class Blog(AjaxSpider):
        name = "blog"
        start_urls = ["http://blog.test/"]

        def parse(self, response):
            for output in super().parse(response):
                if getattr(output, "meta", None) and output.url.endswith(("/0", "/5")):
                    # Only a JOBDIR, which pickles, can hold the object.
                    output.meta["ajax"] = (Options if self.settings["JOBDIR"] else dict)(browser="auto", max_states=7)
                yield output

        def records(self, response):
            for comment in response.css("li::text").getall():
                yield {"_type": "comment", "_key": comment, "url": response.url}
"""
ONE_BY_ONE = {"CONCURRENT_REQUESTS": 1, "CONCURRENT_REQUESTS_PER_DOMAIN": 1}
CACHED = {"HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": "httpcache"}
QUEUED = {
    "JOBDIR": "jobdir",
    "SCHEDULER": "scrapy.core.scheduler.Scheduler",
    "SCHEDULER_DISK_QUEUE": "scrapy.squeues.PickleFifoDiskQueue",
}


def serve_blog(server, project):
    """As a proxy, so that the stored addresses hold no port. Only the first post needs a browser."""
    project.environment |= {"http_proxy": server.url, "no_proxy": ""}
    (project.folder / "scrapy.cfg").touch()
    server["/"] = page("".join(f"<p><a href={post}>Read {post}</a>" for post in POSTS)).partition("<script>")[0]
    for post in POSTS:
        server[post] = f"<!doctype html><title>Post</title><p>The text of {post}<ul><li>A comment on {post}</ul>"
    script = "next.onclick = async () => { list.innerHTML = await (await fetch('/more')).text(); next.remove() }"
    server[POSTS[0]] = page(f"<p>The text of {POSTS[0]}<ul id=list><li>沙发</ul><button id=next>Next</button>", script)
    server["/more"] = "<li>天涯的第二页"


SAID = [
    "The ferry left late again",
    "We took the bridge instead",
    "It runs on Sundays too",
    "Tickets are sold on board",
]


def serve_thread(server, project):
    """Posts for the finder, which release 0.1 did not have."""
    serve_blog(server, project)
    posts = (
        f"<div class=post id=p{n}><b class=author>{name}</b> <time>2026-03-0{n + 1} 09:30</time><p>{said}.</p></div>"
        for n, (name, said) in enumerate(zip(("Ann", "Bo", "Cy", "Di"), SAID, strict=True))
    )
    server["/thread"] = f"<!doctype html><title>The ferry</title><h1>The ferry</h1>{''.join(posts)}"


def crawl_thread(server, project, **settings):
    serve_thread(server, project)
    return project.crawl("http://blog.test/thread", AJAX_RECORDS=True, **settings)
