import pytest

from ajaxspider.records.dates import customary, drifts, find_date, in_zone_of, narrowed, orders_of, read_date
from tests.records.finding import VISITED


@pytest.mark.parametrize(
    ("written", "iso"),
    [
        ("3分钟前", "2026-03-05T11:57:00"),
        ("半小时前", "2026-03-05T11:30:00"),
        ("3 小時前", "2026-03-05T09:00:00"),
        ("两天前", "2026-03-03T12:00:00"),
        ("1个月前", "2026-02-05T12:00:00"),
        ("刚刚", "2026-03-05T12:00:00"),
        ("昨天 08:30", "2026-03-04T08:30:00"),
        ("前天08:30", "2026-03-03T08:30:00"),
        ("今天 下午3:20", "2026-03-05T15:20:00"),
        ("昨天", "2026-03-04"),
        ("2026年3月1日 08:30", "2026-03-01T08:30:00"),
        ("2013-1-5 8:30:01", "2013-01-05T08:30:01"),
        ("2026/03/01", "2026-03-01"),
        ("3月1日", "2026-03-01"),
        ("03-01 08:30", "2026-03-01T08:30:00"),
        ("12-31 23:59", "2025-12-31T23:59:00"),
        ("2020-06-16T19:14:26.000Z", "2020-06-16T19:14:26+00:00"),
        ("2019-03-01T21:07:37+0100", "2019-03-01T21:07:37+01:00"),
        ("2019-03-01 21:07:37 +05:45", "2019-03-01T21:07:37+05:45"),
        ("an hour ago", "2026-03-05T11:00:00"),
        ("2d", "2026-03-03T12:00:00"),
        ("Yesterday at 12:04 AM", "2026-03-04T00:04:00"),
        ("Jan 5 '12 at 10:11", "2012-01-05T10:11:00"),
        ("5th March 2020 - 10:00", "2020-03-05T10:00:00"),
        ("6:08pm On Apr 24", "2025-04-24T18:08:00"),
        ("vor 3 Stunden", "2026-03-05T09:00:00"),
        ("3. März 2020 um 10:11", "2020-03-03T10:11:00"),
        ("il y a 2 jours", "2026-03-03T12:00:00"),
        ("5 июля 2018", "2018-07-05"),
        ("3時間前", "2026-03-05T09:00:00"),
        ("Mar 03 08:30:00 +0800 2020", "2020-03-03T08:30:00+08:00"),
        ("十五分钟前", "2026-03-05T11:45:00"),
        ("二十分钟前", "2026-03-05T11:40:00"),
        ("1小时30分钟前", "2026-03-05T10:30:00"),
        ("2025-04-01 09:00 UTC", "2025-04-01T09:00:00+00:00"),
        ("3 Mar 2020 10:00 GMT+8", "2020-03-03T10:00:00+08:00"),
        ("2025-04-01T09:00-05:00", "2025-04-01T09:00:00-05:00"),
        ("04.03.2020", "2020-03-04"),
        ("May 2020", None),
        ("2026-02-31", None),
        ("2026-03-01 29:00", None),
    ],
)
def test_a_date_is_found_whole_and_read_against_the_visit(written, iso):
    assert find_date(written) == written
    assert read_date(written, VISITED) == iso


@pytest.mark.parametrize(
    "text",
    [
        "顶[66]",
        "version 1.2.3",
        "192.168.10.11",
        "Page 2 of 30",
        "13800138000",
        "3 cats",
        "高刚刚",
        "刚刚好",
        "9 out of 10",
    ],
)
def test_other_figures_are_no_date(text):
    assert find_date(text) is None


@pytest.mark.parametrize(
    ("dates", "language", "iso"),
    [
        ([], "en", None),
        ([], "en-US", "2020-03-04"),
        ([], "en-GB", "2020-04-03"),
        (["25/04/2020"], "en", "2020-04-03"),
        (["04/25/2020"], "fr", "2020-03-04"),
    ],
)
def test_the_site_tells_whether_the_day_comes_first(dates, language, iso):
    assert read_date("03/04/2020", VISITED, narrowed(orders_of(dates), customary(language))) == iso


def test_only_relative_dates_drift():
    assert [drifts(it) for it in ("1小时前", "昨天 08:30", "2d", "2026-03-01", "3月1日")] == [True] * 3 + [False] * 2


def test_a_year_of_two_digits_is_where_the_language_puts_it():
    assert [read_date("24-12-01", VISITED, customary(it)) for it in ("zh-CN", "nl", "")] == [
        "2024-12-01",
        "2001-12-24",
        None,
    ]


def test_the_end_of_a_span_of_time_is_no_zone():
    assert read_date(find_date("2025-04-01 09:00-11:30"), VISITED) == "2025-04-01T09:00:00"


@pytest.mark.parametrize("written", ["3月9日", "9 March", "03-09"])
def test_a_date_that_may_lie_ahead_needs_its_year(written):
    assert read_date(written, VISITED, is_past=False) is None


def test_a_timestamp_takes_the_zone_in_which_the_page_shows_it():
    assert in_zone_of("2026-03-01T20:30:15+00:00", "3月2日 04:30") == "2026-03-02T04:30:15+08:00"
