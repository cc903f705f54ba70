"""The errors that reach users."""


class AjaxError(Exception):
    """A fault that the user can mend. Its message is one line that names the cause."""


class BrowserCrashed(Exception):
    """The browser died or froze under a page. Scrapy retries the page, then calls its errback."""
