"""A replica of Tianya blog: its addresses, markup and encoding, with comments that load by AJAX."""

import json
import re
from dataclasses import asdict
from html import escape
from math import ceil

from ajaxspider.demo.server import Reply, fill, static
from ajaxspider.demo.tianya_data import Blog, Post, make_blogs

COMMENTS_PER_PAGE = 50
POSTS_PER_PAGE = 10
ROBOTS = b"User-agent: *\nDisallow: /admin/\n"


class Tianya:
    write_paths: tuple[str, ...] = ("/vote.asp", "/follow.asp", "/report.asp", "/comment_add.asp", "/admin/")

    def __init__(self, seed: int = 2013, posts: int = 204) -> None:
        self.blogs = {blog.id: blog for blog in make_blogs(seed, posts)}
        self.posts = {post.id: post for blog in self.blogs.values() for post in blog.posts}

    def answer(self, path: str, query: dict[str, str]) -> Reply:
        page = int(query.get("page", 1))
        match path:
            case "/robots.txt":
                return Reply(ROBOTS, "text/plain")
            case "/static/tianya.js" | "/static/tianya.css":
                return static(path.removeprefix("/static/"))
            case "/":
                return self.home()
            case "/blogger/blog_main.asp":
                return blog_main(self.blogs[int(query["BlogID"])])
            case "/blogger/post_list.asp":
                return post_list(self.blogs[int(query["BlogID"])], page)
            case "/blogger/post_read.asp":
                return post_read(self.posts[int(query["PostID"])])
            case "/blogger/comment_list.asp":
                return comment_list(self.posts[int(query["PostID"])], page)
            case "/blogger/reply_list.asp":
                comments = {comment.id: comment for comment in self.posts[int(query["PostID"])].comments}
                return data([asdict(reply) for reply in comments[int(query["CommentID"])].replies])
        if later_address := re.fullmatch(r"/post-\d+-(\d+)-1\.shtml", path):
            return Reply(status=301, headers=(("Location", address(self.posts[int(later_address[1])])),))
        raise LookupError(path)

    def home(self) -> Reply:
        blogs = "".join(
            f'<li><a href="/blogger/blog_main.asp?BlogID={blog.id}">{blog.name}</a> <span>{blog.author}</span></li>'
            for blog in self.blogs.values()
        )
        busiest = sorted(self.posts.values(), key=lambda post: -len(post.comments))[:5]
        posts = "".join(
            f'<li><a href="/post-{post.blog.id}-{post.id}-1.shtml">{post.title}</a></li>' for post in busiest
        )
        return document("首页", f'<h2>名博</h2><ul class="blog-list">{blogs}</ul><h2>热门博文</h2><ul>{posts}</ul>')


def address(post: Post) -> str:
    return f"/blogger/post_read.asp?BlogID={post.blog.id}&PostID={post.id}"


def document(title: str, main: str) -> Reply:
    # Like the original, it declares GBK and holds GB18030.
    return Reply(fill("tianya.html", title=title, main=main).encode("gb18030"), "text/html; charset=GBK")


def data(value: object) -> Reply:
    return Reply(json.dumps(value).encode(), "application/json")


def listing(posts: list[Post]) -> str:
    rows = (f'<li><a href="{escape(address(post))}">{post.title}</a> <span>{post.date}</span></li>' for post in posts)
    return f'<ul class="post-list">{"".join(rows)}</ul>'


def blog_main(blog: Blog) -> Reply:
    everything = f'<a href="/blogger/post_list.asp?BlogID={blog.id}&amp;page=1">全部博文</a>'
    head = f'<h1>{blog.name}</h1><p>博主：<b class="blog-author">{blog.author}</b></p>'
    return document(blog.name, head + listing(blog.posts[:-4:-1]) + everything)


def post_list(blog: Blog, page: int) -> Reply:
    pages = range(1, ceil(len(blog.posts) / POSTS_PER_PAGE) + 1)
    posts = blog.posts[::-1][pages.index(page) * POSTS_PER_PAGE :][:POSTS_PER_PAGE]
    pager = " ".join(f'<a href="/blogger/post_list.asp?BlogID={blog.id}&amp;page={n}">{n}</a>' for n in pages)
    return document(f"{blog.name}的博文", f'<h1>{blog.name}</h1>{listing(posts)}<div class="pages">{pager}</div>')


def post_read(post: Post) -> Reply:
    main = fill(
        "tianya_post.html",
        address=escape(address(post)),
        blog_id=post.blog.id,
        blog=post.blog.name,
        author=post.blog.author,
        post_id=post.id,
        title=post.title,
        date=post.date,
        body="".join(f"<p>{escape(paragraph)}</p>" for paragraph in post.paragraphs),
    )
    return document(post.title, main)


def comment_list(post: Post, page: int) -> Reply:
    comments = post.comments[(page - 1) * COMMENTS_PER_PAGE :][:COMMENTS_PER_PAGE]
    rows = [vars(comment) | {"replies": len(comment.replies)} for comment in comments]
    return data({"page": page, "pages": ceil(len(post.comments) / COMMENTS_PER_PAGE), "comments": rows})
