"""The read-only guard: one for each crawl, asked about every control, link, request and frame."""

from ajaxspider.guard.controls import ControlCheck
from ajaxspider.guard.endpoints import Endpoints
from ajaxspider.guard.frames import FrameCheck
from ajaxspider.guard.links import LinkCheck
from ajaxspider.guard.memory import CrawlMemory
from ajaxspider.guard.requests import RequestCheck
from ajaxspider.words.vocabulary import Words


class Guard:
    """Keeps a crawl from writing. Its checks share one memory, so that what one refuses no other lets through.

    Words are one source of evidence. The others hold in any language: secrets, verb parameters and operations.
    """

    def __init__(self, words: Words) -> None:
        self.words = words
        self.memory = CrawlMemory()
        self.endpoints = Endpoints(words)
        self.controls = ControlCheck(words)
        self.links = LinkCheck(self.controls, self.endpoints, self.memory)
        self.requests = RequestCheck(self.controls, self.endpoints, self.memory)
        self.frames = FrameCheck(self.controls, self.endpoints, self.requests)
