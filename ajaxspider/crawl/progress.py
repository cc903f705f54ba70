"""Progress while a crawl runs, and a summary when it ends."""


class Progress:
    pass
