"""scrapy export --main."""

import json
import re
from html import escape

from tests.support.filling import command, json_rows, stored

__all__ = ["command", "stored"]

NAMES = ["北塘散人", "river_owl", "Mara Quill"]


def texts(command, stored, *arguments):
    return [row["text"].split("\n") for row in json_rows(command(stored.url, "export", "--main", *arguments))]


def test_furniture_goes_and_a_forums_regulars_stay(stored, command):
    for number in range(8):
        comments = "".join(
            f"<p><a href=/u>{NAMES[(number + floor) % 3]}</a><p>comment {number}.{floor}<p><button>Reply</button>"
            for floor in range(1 + number)
        )
        top = "<nav><a href=/>Home</a></nav><div>Best of the month</div><div>About us</div>"
        stored.served(f"http://a.test/{number}", f"{top}<h1>Post {number}</h1>{comments}<div>© Example</div>")
    pages = texts(command, stored)
    assert pages[0] == ["Best of the month", "About us", "Post 0", NAMES[0], "comment 0.0", "© Example"]
    for number, lines in list(enumerate(pages))[1:]:
        comments = ((NAMES[(number + floor) % 3], f"comment {number}.{floor}") for floor in range(1 + number))
        assert lines == [f"Post {number}", *(line for comment in comments for line in comment)]
    assert texts(command, stored, "--per", "state") == pages


def test_a_menu_goes_though_it_is_most_of_a_short_page(stored, command):
    menu = "<nav><a href=/>Front page</a> <a href=/harbour>The harbour</a> <a href=/club>Members</a></nav>"
    for number in range(4):
        stored.served(f"http://a.test/{number}", f"{menu}<p>Note {number}")
    assert texts(command, stored) == [[f"Note {number}"] for number in range(4)]


def test_hidden_interface_goes_and_folded_content_stays(stored, command):
    story = "A long story. " * 10
    stored.served(
        "http://a.test/",
        f"""<p>Shown<div><p hidden>Saved!</p></div><ul role=menu hidden><li>Log out</ul><select><option>Newest</select>
        <dialog>Delete it?<button>Yes</button><button>No</button></dialog><p class=sr-only>Skip to content</p>
        <details><summary>Why?</summary><p>Because</details>
        <div><button>展开</button><p style='display: none'>全文</p></div>
        <div><div id=x7 hidden>Named</div></div><p><a href=#x7>Open</a></p><div><div hidden>{story}</div></div>""",
    )
    assert texts(command, stored) == [["Shown", "Why?", "Because", "展开", "全文", "Named", "Open", story.strip()]]


def test_without_snapshots_repetition_decides_and_no_text_is_lost_altogether(stored, command):
    for number in range(6):
        stored.page(f"http://a.test/{number}", f"Home\nNews\nstory {number}\nContact")
        stored.page(f"http://b.test/list?sort={number}", f"sorted by {number}\nrow one\nrow two")
    assert texts(command, stored, "--host", "a.test")[1:] == [[f"story {number}"] for number in range(1, 6)]
    assert texts(command, stored, "--host", "b.test")[0] == ["sorted by 0", "row one", "row two"]


def dish(number):
    facts = "<p>Contains nuts" if number % 3 else "<p>Free of allergens"
    section = "".join(f"<p><a href=/s{n}>{'Soups' if number < 4 else 'Pies'} {n}</a>" for n in range(3))
    return f"""<title>Dish {number} | Inn</title><div class=left>{section}<p>Open daily</div>
      <main><h1>Dish {number}</h1><p>Serves:<p>{number} people{facts}<p>Free delivery</main>
      <aside class=buy><p>£{7 + number}.50</aside><div class=end><p>The Inn, High Street</div>"""


def test_a_site_keeps_its_shared_facts_and_the_fields_at_its_side(stored, command):
    for number in range(8):
        stored.served(f"http://a.test/{number}", dish(number))
    rows = json_rows(command(stored.url, "export", "--main"))
    assert [(row["title"], row["author"], row["date"]) for row in rows] == [(f"Dish {n}", None, None) for n in range(8)]
    for number, row in enumerate(rows):
        fact = "Contains nuts" if number % 3 else "Free of allergens"
        own = [f"Dish {number}", "Serves:", f"{number} people", fact, "Free delivery", f"£{7 + number}.50"]
        assert row["text"].split("\n") == own


def test_a_markdown_file_has_front_matter_that_crawled_text_cannot_leave(stored, command, tmp_path):
    title = 'No: "yes" <b>[a](b) \u2028--- `x`'
    stored.served("http://a.test/", f"<title>{escape(title)}</title><p>Text")
    assert command(stored.url, "export", "--format", "markdown", "-o", "notes").code == 0
    _, front, body = next((tmp_path / "notes").iterdir()).read_text().split("---\n")
    fields = {name: json.loads(value) for name, _, value in (line.partition(": ") for line in front.splitlines())}
    assert (fields["url"], fields["title"]) == ("http://a.test/", " ".join(title.split()))
    assert not re.search(r"[<`]|\]\(", front)
    assert body.endswith("\n\nText\n")


def test_chunks_are_rows(stored, command):
    stored.served(
        "http://a.test/", f"<nav><a href=/>Home</a></nav><h1>Tea</h1><p>Hot<h2>Green</h2><p>{'Steep it. ' * 15}"
    )
    rows = json_rows(command(stored.url, "export", "--main", "--per", "chunk", "--chunk-size", 120))
    assert [(row["chunk"], row["headings"]) for row in rows] == [
        (0, ["Tea"]),
        (1, ["Tea", "Green"]),
        (2, ["Tea", "Green"]),
    ]
    assert rows[0]["text"] == "# Tea\n\nHot"
    assert command(stored.url, "export", "--per", "chunk", "--chunk-size", 5).code == 2
