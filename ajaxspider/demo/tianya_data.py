"""What the Tianya replica holds."""

from dataclasses import dataclass, field
from datetime import datetime
from itertools import count

from ajaxspider.demo.prose import Topic, Writer


@dataclass
class Comment:
    id: int
    author: str
    date: str
    text: str
    folded: str = ""  # the end of a long comment, hidden until it is unfolded
    replies: list["Comment"] = field(default_factory=list)


@dataclass
class Blog:
    id: int
    name: str
    author: str
    posts: list["Post"] = field(default_factory=list, repr=False)


@dataclass
class Post:
    id: int
    blog: Blog
    title: str
    date: str
    paragraphs: list[str]
    comments: list[Comment]


def make_blogs(seed: int, posts: int) -> list[Blog]:
    writer = Writer(seed)
    ids = count(5_000_001)
    names = writer.phrases["blog_names"][:posts]
    blogs = [Blog(1001 + number, name, writer.nickname()) for number, name in enumerate(names)]

    def comment(topic: Topic, moment: datetime) -> Comment:
        return Comment(next(ids), writer.nickname(), f"{moment:%Y-%m-%d %H:%M}", writer.comment(topic))

    def discussion(topic: Topic, moment: datetime, size: int) -> list[Comment]:
        comments = []
        for _ in range(size):
            moment = writer.later(moment, 6)
            comments.append(made := comment(topic, moment))
            luck = writer.random()
            if luck < 0.03:
                made.replies = [comment(topic, moment := writer.later(moment, 1)) for _ in range(writer.randint(1, 4))]
            elif luck < 0.04:
                made.folded = "".join(writer.comment(topic) for _ in range(4))
        return comments

    published = datetime(2011, 3, 1)
    for number in range(posts):
        topic, title, paragraphs = writer.story("blog")
        published = writer.later(published, 120)
        # As on any blog, a few posts draw most of the comments.
        size = writer.randint(51, 240) if number % 34 == 3 else int(writer.expovariate(1 / 5))
        blog = blogs[number % len(blogs)]
        comments = discussion(topic, published, size)
        blog.posts.append(Post(30_001 + number, blog, title, f"{published:%Y-%m-%d %H:%M}", paragraphs, comments))
    return blogs
