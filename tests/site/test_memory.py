"""A site's memory: its tables, and the lines that its pages repeat."""

from ajaxspider.site import repeats
from ajaxspider.site.memory import Site, Sites
from ajaxspider.site.repeats import Repeats
from ajaxspider.site.tables import MAX_KEYS, Entry, Topic, digest


def test_a_digest_never_changes():
    assert digest("menu", 1) == "4dfde8a3f3da388c"


def test_a_site_is_its_host_and_port():
    sites = Sites()
    assert sites.of("http://me:pw@Example.org/a") is sites.of("https://example.org/b?c")
    assert sites.of("http://example.org:81/") is not sites.of("http://example.org/")


def test_changes_are_noted_and_outlast_a_merge():
    unsaved = {}
    table = Site("host", unsaved).templates
    table.add("tab", 2)
    table.set("menu", {"open": True})
    topic = Topic("host", "templates", per_run=False)
    assert unsaved == {(topic, "tab"): Entry(2), (topic, "menu"): Entry(0, {"open": True})}
    table.merge("tab", Entry(5, "stored"))
    table.merge("menu", Entry(0, "older"))
    assert table.counts() == {"tab": 7}
    assert table.facts() == {"tab": "stored", "menu": {"open": True}}


def test_a_topic_of_another_release_is_left_in_the_store():
    site = Site("host")
    site.merge(Topic("host", "barren patterns", per_run=False), "/post/*", Entry(0, True))
    site.merge(Topic("host", "switches", per_run=False), "?lang=*", Entry(0, True))
    assert (len(site.patterns), site.switches.facts()) == (0, {"?lang=*": True})


def test_a_table_is_bounded():
    table = Site().templates
    for number in range(MAX_KEYS + 5):
        table.add(str(number))
    assert (len(table), table.count("0"), table.count("5")) == (MAX_KEYS, 0, 1)


def blog(counted, pages=12):
    for number in range(pages):
        counted.add_page(f"/{number}", ["Home", f"Post {number}", *(["An excerpt"] if number % 3 == 0 else [])])
    return counted


def test_only_what_most_pages_have_is_repeated():
    counted = blog(Repeats())
    assert list(filter(counted.is_repeated, ["Home", "Post 1", "An excerpt", "Unseen"])) == ["Home"]


def test_a_page_that_comes_again_does_not_repeat_itself():
    counted = Repeats()
    for _ in range(5):
        counted.add_page("/", ["Text"])
    assert not counted.is_repeated("Text")


def test_rare_lines_are_forgotten_first(monkeypatch):
    monkeypatch.setattr(repeats, "MAX_LINES", 50)
    counted = blog(Repeats(), pages=500)
    assert len(counted) <= 50
    assert counted.pages_with("Home") == 500
