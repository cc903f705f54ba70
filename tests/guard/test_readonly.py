import json

import pytest

from ajaxspider.guard.link_page import LinkPage
from ajaxspider.guard.needs import UNKNOWN
from ajaxspider.guard.readonly import Guard, PageEvidence
from ajaxspider.page.control import Control
from ajaxspider.page.exploration import Link
from ajaxspider.page.http import PageRequest
from ajaxspider.words.vocabulary import Words

GUARD = Guard(Words.load())
SITE = "http://site.test"


def control(label="", event="click", **parts):
    return Control(1, event, "kind", "selector", label, **parts)


def request(line, body="", kind="data", **headers):
    method, path = line.split(" ", 1)
    text = body if isinstance(body, str) else json.dumps(body)
    return PageRequest(SITE + path, kind, method, headers, text.encode())


def refusal(request, cause, page):
    """Where no dry run can be made."""
    verdict = GUARD.judge_request(request, cause, page, UNKNOWN).verdict
    return None if verdict.allows else verdict


def multipart(disposition, value):
    return f"--b\r\nContent-Disposition: form-data; {disposition}\r\n\r\n{value}\r\n--b--\r\n"


LOAD = None
ICON, PLAIN, NEXT, MORE = control(), control("Topic"), control("下一页"), control("Show more")
TAB, SCROLL, ARCHIVE = control("Hot", aria="tab"), control(event="scroll"), control("Archive")

WRITING_LABELS = (
    "Reply|Like|Like (3)|12 Like|LIKE THIS POST|Unfollow|+ Follow|Subscribe|Add to favourites|Add to cart|Execute"
    "|Try it out|Delete|Delete comment|Remove Alice|Log out|Sign-out|Buy now|Mark as read|Report|Report abuse|Save"
    "|Upvote 1.2k|Post comment|Send|OK|Yes|Accept|确定|顶[12]|顶一下|点赞|赞 1.2万|回复|回覆|删除|刪除留言|举报|檢舉"
    "|取消关注|已收藏|立即购买|加入購物車|退出|登出|按讚|支持(3)|▲ 12|Log out bob|👍 12|👍🏽|👍 1.2k|♡|❤️ 3|☆|🗑️"
)
READING_LABELS = (
    "View 4 replies|3 replies|1 reply|Reply (3)|展开回复|共 4 条回复，点击查看|回复(3)|Comments|How to delete a file"
    "|Delete a file|Archive|Reports|Report 2023|Follow-up study|Followers|Likes|Most liked|Saved searches|Address"
    "|支持的格式|顶部|关注度排行|招标信息|删除文件的方法|赞助商|回复列表|React|已发布|支持"
    "|🔥 Hot|★ Featured|Go|Reject all|✕|◇|+|2"
)


@pytest.mark.parametrize(
    "writer",
    [
        *map(control, WRITING_LABELS.split("|")),
        control("DELETE ALL"),
        control(name="Like"),
        control(name="Delete Delete"),
        control(name="Follow @alice"),
        control("12", name="like"),
        control("✕", name="Remove item"),
        control("✕", hints='hx-delete="/contact/1"'),
        control(hints="btn likeBtn"),
        control("7", hints="fa fa-thumbs-o-up"),
        control("7", hints="icon-heart-fill"),
        control(hints="js-dianzan"),
        control("Go", hints='onclick="deleteComment(7)"'),
        control("Nice", hints="shoucang_btn"),
        control(aria="tab", hints="rating-item"),
        control("Delete", "select", aria="tab"),
        control("Reply", aria="expander"),
        control("Search", form="typed"),
    ],
    ids=lambda writer: f"{writer.label} {writer.name} {writer.hints}",
)
def test_a_control_that_writes_is_refused(writer):
    assert not GUARD.controls.verdict(writer).allows


@pytest.mark.parametrize(
    "reader",
    [
        *map(control, READING_LABELS.split("|")),
        control("DELETE /pets Removes a pet", aria="expander", hints="summary summary-delete"),
        control(name="delete \u200b/pets", aria="expander"),
        control("DELETE Removes a pet"),
        control("POST /pets", hints="operation-post"),
        control("Delete my account", aria="expander"),
        control("收藏", aria="tab", hints="tab-favorite"),
        control("Comments", hints='onclick="load(); this.remove()"'),
        control("Topic", hints="onclick=\"this.classList.remove('on'); this.remove()\""),
        control("A story about the harbour", hints="card icon-heart like-btn"),
        control("Top rated", hints="icon-star"),
        control(hints="like-list thumb x-star-inserted nofollow"),
        control(hints="icon-add plus"),
        control("×", hints="icon-remove", overlay=True),
        control("下一页", form="typed"),
        control("2", form="typed"),
        control("Delete", "scroll"),
    ],
    ids=lambda reader: f"{reader.label} {reader.name} {reader.hints}",
)
def test_a_control_that_may_read_fires(reader):
    assert GUARD.controls.verdict(reader).allows


@pytest.mark.parametrize(
    ("path", "text", "hints", "refused"),
    [
        ("/x/8", "删除", "", True),
        ("/x/10", "Add to cart", "", True),
        ("/x/11", "", "icon-trash", True),
        ("/logout", "Bye", "", True),
        ("/user/logout.html", "", "", True),
        ("/member.php?mod=logging&action=logout", "", "", True),
        ("/index/del/id/5.html", "", "", True),
        ("/comments/7/delete", "x", "", True),
        ("/?add-to-cart=12", "Blue mug", "", True),
        ("/docs/delete/7", "", "", True),
        ("/post/how-to-delete-files", "How to delete a file", "", False),
        ("/post/delete-files", "Delete files quickly", "", False),
        ("/post/follow-up", "Follow-up study", "", False),
        ("/post/1", "Read", "", False),
        ("/archive", "Archive", "", False),
        ("/archive/2020/5", "May", "", False),
        ("/reports/7", "Reports", "", False),
        ("/support", "支持", "", False),
        ("/docs/16/sql-delete.html", "DELETE", "", False),
        ("/tags/like", "like", "", False),
        ("/blog/react", "Frameworks", "", False),
        ("/publish/main/9/index.html", "通知", "", False),
        ("/update?page=2", "Older", "", False),
        ("/set/12", "Photos", "", False),
        ("/search?q=delete", "Results", "", False),
        ("/list?sort=like&type=vote&page=2", "2", "", False),
        ("/users/7/followers", "Followers", "", False),
    ],
)
def test_links(path, text, hints, refused):
    assert GUARD.judge_link(Link(SITE + path, text, hints), LinkPage()).verdict.allows is not refused


@pytest.mark.parametrize("cause", [LOAD, NEXT], ids=["load", "pager"])
@pytest.mark.parametrize(
    "write",
    [
        request("PUT /api/list"),
        request("PATCH /api/list"),
        request("DELETE /api/list"),
        request("POST /api/list", kind="beacon"),
        request("POST /api/list", "_method=delete"),
        request("GET /api/list?_method=PUT"),
        request("POST /api/list", **{"X-HTTP-Method-Override": "PATCH"}),
        request("POST /api/list", multipart('name="f"; filename="a.txt"', "x")),
        request("POST /graphql", {"query": "mutation{mark(id:1)}"}),
        request("POST /graphql", {"query": "# list\nfragment F on T{a} mutation M($a:Int){x{...F}}"}),
        request("POST /graphql", [{"query": "{posts}"}, {"query": "mutation M {x}"}]),
        request("POST /graphql", "mutation { x }"),
        request("GET /graphql?query=mutation%7Bx%7D"),
        request("GET /graphql?operationName=LikePost&extensions=%7B%7D"),
        request("POST /graphql", {"operationName": "StoryReactionMutation", "variables": {}}),
        request("POST /api/like/7"),
        request("POST /Service.asmx/DeleteComment", "{id:5}"),
        request("POST /Post.aspx/AddLike", '{postId: "7", text: "hi"}'),
        request("POST /Service.asmx/Call", "{'id': 5, action: 'delete'}"),
        request("POST /api/deleteComment", {"query": "{id}"}),
        request("POST /api/comment/add", "page=1"),
        request("POST /api/incrementArticleTotals"),
        request("POST /api/markAsRead"),
        request("POST /api/v2/pages/pv", {"page_key": "/"}),
        request("POST /api/posts/7/view"),
        request("POST /api/trackEvent", {"page": "/home"}),
        request("POST /api", {"action": "inc"}),
        request("POST /api", multipart('name="action"', "vote")),
        request("POST /a.aspx", "__VIEWSTATE=x&__EVENTTARGET=grid&__EVENTARGUMENT=Delete%240"),
        request("POST /a.aspx", "__VIEWSTATE=x&__EVENTTARGET=rows%24ctl01%24btnLike"),
    ],
    ids=lambda write: f"{write.method} {write.url} {write.body[:50]}",
)
def test_some_requests_never_go(write, cause):
    assert refusal(write, cause, PageEvidence())


@pytest.mark.parametrize(
    ("cause", "line", "body", "goes"),
    [
        (LOAD, "GET /api/like?id=7", "", True),
        (LOAD, "POST /api/staff", "draw=1&start=0", True),
        (LOAD, "POST /api/event/7/comments", "", True),
        (LOAD, "POST /api/reportData", "", True),
        (LOAD, "POST /news/view.do", "id=7", True),
        (LOAD, "POST /inc/ajax.php", "id=7", True),
        (LOAD, "POST /api/log", {"page": 1}, True),
        (LOAD, "POST /api/like/count", "", True),
        (LOAD, "POST /api/rows", "[" * 100_000, True),
        (ICON, "OPTIONS /api/delete", "", True),
        (ICON, "HEAD /api/delete", "", True),
        (ICON, "GET /api/nodes?id=7", "", True),
        (ICON, "GET /api/likes?id=7", "", True),
        (ICON, "GET /api/getLikeCount?id=7", "", True),
        (ICON, "GET /api/follow/list?id=7", "", True),
        (ICON, "GET /post/1", "", True),
        (ICON, "GET /chunks/delete.js", "", True),
        (PLAIN, "GET /api/post/how-to-delete-files", "", True),
        (PLAIN, "GET /search?query=mutation+testing", "", True),
        (TAB, "GET /api/feed?type=follow", "", True),
        (ARCHIVE, "GET /api/archive?year=2020", "", True),
        (ARCHIVE, "GET /api/archive/7", "", False),
        (ICON, "GET /api/digg?id=7&callback=f", "", False),
        (ICON, "GET /api/star?id=7", "", False),
        (ICON, "GET /ajax.php?act=addfav&id=7", "", False),
        (ICON, "GET /ajax?type=like&id=7", "", False),
        (PLAIN, "GET /api/update?id=7", "", False),
        (PLAIN, "GET /api/deleteNote?id=7", "", False),
        (PLAIN, "GET /api/like_photo/7", "", False),
        (PLAIN, "GET /api/comments?addTime=1&update_time=2&like_count=3", "", True),
        (PLAIN, "GET /api/update_list?page=2", "", True),
        (LOAD, "POST /api/dataSet", "", True),
        (PLAIN, "GET /doLike.do", "", False),
        (NEXT, "GET /api/comment_delete/7", "", False),
        (ICON, "POST /api/action/7", "", False),
        (ICON, "POST /api/getNodes", "id=7", True),
        (ICON, "POST /api/wish-list", "id=7", False),
        (ICON, "POST /graphql", {"query": 'query Q {find(text: "} mutation {")}'}, True),
        (ICON, "POST /graphql", {"operationName": "GetReplies"}, True),
        (ICON, "POST /graphql", "{first: posts(page: 1) {title}}", True),
        (ICON, "POST /Service.asmx/Thing", "{id:5}", False),
        (NEXT, "POST /Service.asmx/Rows", "{pageIndex: 2, order: 'new'}", True),
        (PLAIN, "POST /api/thing", "id=7", False),
        (PLAIN, "POST /news/list.do", "cat=2", True),
        (ARCHIVE, "POST /api/archive/7", "", False),
        (NEXT, "POST /api/rows", "n=2", True),
        (MORE, "POST /api/comments", {"post": 7}, True),
        (MORE, "POST /api/comments", {"post": 7, "content": "Hello"}, False),
        (TAB, "POST /api/rows", multipart('name="cat"', "2"), True),
        (SCROLL, "POST /api/rows", "", True),
        (control("Shipping", aria="expander"), "POST /api/answer", "id=2", True),
        (control("3"), "POST /api/rows", "n=3", True),
        (control("12"), "POST /api/action", "id=7", False),
        (control("Next", form="typed"), "POST /wizard", "name=x", False),
        (control("Next", form="typed"), "POST /a.aspx", "__VIEWSTATE=x&q=&go=Next", True),
        (NEXT, "POST /a.aspx", "__VIEWSTATE=x&__EVENTTARGET=ctl07", True),
        (ICON, "POST /a.aspx", "__VIEWSTATE=x&__EVENTTARGET=grid&__EVENTARGUMENT=Page%2411", True),
        (ICON, "POST /a.aspx", "__VIEWSTATE=x&__EVENTTARGET=ctl07", False),
    ],
    ids=lambda value: value.label if isinstance(value, Control) else str(value)[:40],
)
def test_other_requests_go_on_evidence(cause, line, body, goes):
    assert (refusal(request(line, body), cause, PageEvidence()) is None) is goes


@pytest.mark.parametrize(
    ("cause", "body", "goes"),
    [
        (TAB, {"op": 1, "type": 2, "id": 8}, True),
        (control("Sport", hints="nav-tab"), {"op": 1, "type": 2, "id": 8}, True),
        (control("Sport", hints="nav-tab"), {"op": 2, "type": 2, "id": 8}, False),
        (ICON, {"op": 1, "type": 1, "id": 8}, False),
        (PLAIN, {"op": 1, "type": 2, "id": 8}, False),
        (ICON, {"op": 1, "type": 2, "id": 8}, False),
        (PLAIN, {"op": 2, "type": 1, "id": 8}, False),
        (PLAIN, {"op": 1, "type": "like", "id": 8}, False),
        (PLAIN, {"op": 1, "type": 1, "id": 8, "value": 1}, False),
        (ARCHIVE, {"op": 1, "type": 1, "id": 8}, False),
    ],
)
def test_a_read_at_load_vouches_for_its_operation_only_and_for_no_unknown_button(cause, body, goes):
    known = PageEvidence()
    assert refusal(request("POST /rpc/7", {"op": 1, "type": 1, "id": 7}), LOAD, known) is None
    assert (refusal(request("POST /rpc/8", body), cause, known) is None) is goes


def test_a_refused_request_and_a_postback_vouch_for_nothing():
    known = PageEvidence()
    refusal(request("POST /api/thing"), ICON, known)
    refusal(request("POST /a.aspx", "__VIEWSTATE=x&__EVENTTARGET=next"), NEXT, known)
    assert not known.reads
