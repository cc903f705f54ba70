"""What moves by itself, and what is a change."""

import pytest

from ajaxspider.store.volatile import is_same_data, is_same_text


@pytest.mark.parametrize(
    ("earlier", "now"),
    [
        ("灯下客 3分钟前", "灯下客 1天前"),
        ("灯下客 刚刚", "灯下客 昨天 08:30"),
        ("灯下客 6天前", "灯下客 2026-03-01"),
        ("by Mara, an hour ago", "by Mara, Mar 1, 2026"),
        ("Jonas vor 2 Stunden", "Jonas vor 3 Tagen"),
        ("顶[66] 踩[0] 回复", "顶[67] 踩[12] 回复"),
        ("浏览：999 评论(3)", "浏览：1.2万 评论(3)"),
        ("1 like · 1 reply · 950 views", "2 likes · 1 reply · 1.1k views"),
        ("👍 3", "👍 14"),
        ("3 votes", "14 votes"),
        ("5 points by Mara 2 hours ago", "9 points by Mara 3 hours ago"),
        ("Mara, yesterday 18:00", "Mara, Monday 18:00"),
        ("Mara, Monday 18:00", "Mara, 2026-03-02"),
    ],
)
def test_a_moved_date_or_count_is_the_same_text(earlier, now):
    assert is_same_text(f"Title\n{earlier}", f"Title\n{now}")


@pytest.mark.parametrize(
    ("earlier", "now"),
    [
        ("comment 12", "comment 13"),
        ("评论12", "评论13"),
        ("7", "12"),
        ("评论(3)", "评论(4)"),
        ("Ines Bell: 4,210 votes", "Ines Bell: 9,877 votes"),
        ("Leeds | 40 points", "Leeds | 43 points"),
        ("Bins go on Tuesday.", "Bins go on Friday."),
        ("Open on Monday at 18:00", "Open on Monday at 19:30"),
        ("每周二收集", "每周五收集"),
        ("Price: 10", "Price: 12"),
        ("Order 1001 | 3分钟前", "Order 1002 | 3分钟前"),
        ("2026-03-01 | 1.5", "2026-03-02 | 1.5"),
        ("Mara 3分钟前", "Jonas 3分钟前"),
        ("20260301", "20260302"),
        ("12 reviews of it", "13 reviews of it"),
    ],
)
def test_other_figures_are_a_change(earlier, now):
    assert not is_same_text(earlier, now)


def test_a_record_changes_with_its_content_only():
    record = {"body": "好", "time": "1小时前", "like_count": 3, "浏览": "120", "price": 5}
    assert is_same_data(record, record | {"time": "03-01 08:30", "like_count": 4, "浏览": "1.2万"})
    assert not is_same_data(record, record | {"price": 6})
    assert not is_same_data(record, record | {"body": "不好"})
