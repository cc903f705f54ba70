"""Invented names, dates and text. One seed always gives the same ones."""

import tomllib
from datetime import datetime, timedelta
from random import Random
from typing import Any

from ajaxspider.demo.server import read

Topic = dict[str, Any]


class Writer(Random):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.phrases = tomllib.loads(read("prose.toml"))

    def pick(self, phrases: str) -> str:
        return str(self.choice(self.phrases[phrases]))

    def nickname(self) -> str:
        return self.pick("name_starts") + self.pick("name_ends") + self.choice(["", "", str(self.randint(2, 99))])

    def later(self, moment: datetime, hours: int) -> datetime:
        return moment + timedelta(seconds=self.randint(60, hours * 3600))

    def story(self, kind: str) -> tuple[Topic, str, list[str]]:
        """A topic, a title and paragraphs, for a "blog" or for the "news"."""
        topic = self.choice(self.phrases[kind])
        place = self.pick("places")
        sentences = [sentence.format(place=place) for sentence in self.sample(topic["sentences"], 6)]
        paragraphs = ["".join(sentences[start : start + 2]) for start in range(0, 6, 2)]
        return topic, self.choice(topic["titles"]).format(place=place), paragraphs

    def comment(self, topic: Topic) -> str:
        if self.random() < 0.08:
            return self.pick("short_comments")
        remark = self.choice(topic["remarks"]).format(place=self.pick("places"), years=self.randint(2, 30))
        return str(self.pick("openings") + remark + self.pick("closings"))
