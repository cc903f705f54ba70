"""The summary, scrapy status, the report and Python give one answer to "did I get everything?"."""

import pytest

import ajaxspider
from ajaxspider.crawl.extensions.completeness import list_of
from ajaxspider.report.contents import Contents
from ajaxspider.store.completeness import Completeness
from ajaxspider.store.reading import Selection, reading

pytestmark = pytest.mark.commands


def notices(first, last, total, more=""):
    rows = "".join(f"<tr><td>Notice {number:03}<td>{number}.50" for number in range(first, last))
    return f"<h1>Notices</h1><table><tr><th>Name<th>Fee{rows}</table><p>{total}</p>{more}"


def answer_of(project, run):
    """Fails unless all four say the same."""
    crawl = ajaxspider.open_crawl(project.store)
    answer = crawl.completeness
    assert f"Complete?     {answer}" in run.log
    assert f"Complete {answer}\n" in project.scrapy("status").out
    with reading(project.store) as connection:
        assert list(Contents(connection, Selection()).answers()) == [f"Complete? {answer}."]
    assert crawl.complete == crawl.status["complete"] == answer.startswith("Yes")
    return answer


def test_a_table_is_held_against_the_total_in_its_pages_text(project, server):
    first = notices(0, 10, "Showing 1 to 10 of 20 entries", "<a href=/?page=2>Next</a>")
    server["/"] = lambda seen: notices(10, last, "") if seen.query else first
    last = 19
    assert answer_of(project, project.crawl(server.url)).startswith("Not certain: 19 of the 20 rows that the site")
    last = 20
    assert "Complete?     Yes: 20 of the 20 rows that the site states" in project.crawl(server.url).log
    assert ajaxspider.open_crawl(project.store).complete


def test_a_total_that_could_not_be_checked_is_no_yes(project, server):
    server["/"] = notices(0, 10, "共 20 条")
    run = project.crawl(server.url, AJAX_SNAPSHOTS=False)
    assert "Complete?     Not certain: the site's totals not checked" in run.log


def test_what_an_earlier_process_of_the_run_left_out_still_counts(project, server):
    server["/"] = "<p>Our plan <a href=/plan.pdf>as a file</a> <a href=/about>About</a>"
    server["/about"] = "<p>We have sailed since 1921."
    assert "Complete?     Not certain: 1 file not read" in project.crawl(server.url).log
    assert answer_of(project, project.crawl(server.url, AJAX_RUN="retry")) == "Not certain: 1 file not read"


@pytest.mark.parametrize(
    ("left", "rows", "answer"),
    [
        ({"unrendered": 45, "unfired": 3}, (0, 0), "Not certain: 45 pages not rendered, 3 controls not fired"),
        ({"unrendered": 45}, (50, 50), "Yes: 50 of the 50 rows that the site states; for other text, 45 pages not"),
        ({"unrendered": 45}, (5, 5), "Not certain: 5 of the 5 rows"),
        ({"unrendered": 45}, (49, 50), "Not certain: 49 of the 50 rows"),
        ({"held": 1}, (50, 50), "Not certain: 50 of the 50 rows that the site states; requests held back"),
        ({"parked": 2}, (50, 50), "Not certain"),
        ({"unnoted": 1}, (0, 0), "Not certain"),
    ],
)
def test_the_sites_own_count_vouches_only_for_pages_that_were_read(left, rows, answer):
    found = Completeness(left, *rows)
    assert (str(found)[: len(answer)], found.is_complete) == (answer, answer.startswith("Yes"))


@pytest.mark.parametrize(
    "pages", [("/news/", "/news/index_2.html"), ("/news", "/news/page/2/"), ("/list_1.htm", "/list_12.htm")]
)
def test_the_pages_of_one_pager_are_counted_together_and_no_others(pages):
    first, later, other = (list_of(f"http://a.test{path}") for path in (*pages, "/news/harbour.html"))
    assert first == later != other
