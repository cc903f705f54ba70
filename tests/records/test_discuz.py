"""Threads with all that Discuz puts around and into a post: attachments, ratings, remarks, quotations and notices."""

# ruff: noqa: E501

from itertools import product

import pytest

from tests.records.finding import found

NAMES = ["风中的云", "abc123", "老张", "abc123", "小鱼儿2008", "匿名", "风中的云", "qq_8812"]
SAID = [
    "昨天升级了系统，今天开机就蓝屏了。\n有没有遇到同样问题的朋友？",
    "顶",
    "看看是不是内存条松了，重新插一下试试。",
    "谢谢分享",
    "谢谢分享",
    "我也遇到了，后来换了电源就好了。",
    "已经解决，谢谢大家！",
    "666",
]
ATTACHMENT = """<ignore_js_op><img id="aimg_9" class="zoom" file="data/a.jpg" src="static/none.gif">
  <div class="tip tip_4 aimg_tip" id="aimg_9_menu" style="position: absolute; display: none"><div class="xs0">
  <p><strong>a.jpg</strong> <em class="xg1">(52.1 KB, 下载次数: 3)</em></p><p><a href="forum.php?aid=9">下载附件</a></p>
  <p class="xg1 y">2019-5-1 10:00 上传</p></div></div></ignore_js_op>"""
LOGIN = """<div class="attach_nopermission attach_tips"><div><h3><strong>本帖子中包含更多资源</strong></h3>
  <p>您需要 <a href="member.php?mod=logging">登录</a> 才可以下载或查看，没有帐号？<a href="member.php">立即注册</a></p></div></div>"""
RATINGS = """<h3 class="psth xs1">评分</h3><dl id="ratelog_1" class="rate"><dd><table class="ratl"><tr><th>参与人数 2<th>金钱
  <th>理由<tr><td><a href="home.php?uid=7">管理员</a><td>+ 5<td>很给力!<tr><td><a href="home.php?uid=8">路人</a><td>+ 1
  <td>赞一个!</table></dd></dl>"""
ADVERT = '<div class="a_pt"><a href="http://ads.test/">新品上市，全场八折，点击了解更多优惠活动详情</a></div>'


def x3(n, name, body):
    link = f'<a href="home.php?mod=space&amp;uid={len(name)}{n}" class="xw1">{name}</a>'
    age = f'<span title="2019-5-1 10:0{n}:00">{8 - n}&nbsp;小时前</span>' if n > 4 else f"2019-5-1 10:0{n}:00"
    card = f"""<div class="p_pop blk bui" id="userinfo{n}" style="display: none;"><div class="i y"><strong>{link}</strong>
      <em>当前离线</em><dl class="cl"><dt>注册时间</dt><dd>201{n}-3-1</dd></dl></div></div><div><div class="avatar">
      <a href="home.php?mod=space&amp;uid={n}"><img src="avatar.php?uid={n}"></a></div></div><div class="tns xg2"><table>
      <th><p><a href="home.php?do=thread">{n * 3}</a></p>主题</th><td><p>{n * 71}</p>积分</td></table></div>
      <p><em><a href="home.php?mod=spacecp&amp;gid=1{n % 3}">{("新手上路", "中级会员", "版主")[n % 3]}</a></em></p>
      <p class="xg1">{"路漫漫其修远兮，吾将上下而求索" * (n % 2)}</p><dl class="pil cl"><dt>注册时间</dt><dd>201{n}-3-1</dd></dl>"""
    author = '<div class="pi">匿名 <em>10.1.2.x</em></div>' if name == "匿名" else None
    return f"""<div id="post_8810{n}"><table id="pid8810{n}" class="plhin"><tr><td class="pls" rowspan="2">
      <div id="favatar{n}" class="pls favatar">{author or f'<div class="pi"><div class="authi">{link}</div></div>{card}'}
      </div></td><td class="plc"><div class="pi"><strong><a href="forum.php?goto=findpost&amp;pid=8810{n}">{n + 1}楼</a>
      </strong><div class="pti"><div class="authi"><img class="authicn" src="static/m.gif">{"楼主 | " * (name == NAMES[0])}
      <em id="authorposton{n}">发表于 {age}</em>{'<span class="xg1">来自手机</span>' * (n % 3 == 1)}<span class="pipe">|</span>
      <a href="forum.php?authorid={n}">只看该作者</a></div></div></div><div class="pct">{ADVERT * (n < 2)}<div class="pcb">
      <div class="t_fsz"><table><tr><td class="t_f" id="postmessage_8810{n}">{LOGIN * (n == 0)}{body}
      {ATTACHMENT * (n in (0, 2))}</td></tr></table></div><div id="comment_{n}" class="cm"></div>{RATINGS * (n == 0)}
      </div></div></td></tr><tr><td class="plc plm">{f'<div class="sign">{name}的个性签名，每天进步一点点</div>' * (n % 2)}
      </td></tr><tr><td class="pls"></td><td class="plc"><div class="po hin"><div class="pob cl"><em>
      <a class="fastre" href="forum.php?mod=post&amp;repquote={n}">回复</a></em><p><a href="javascript:;">使用道具</a>
      <a href="javascript:;">举报</a></p></div></div></td></tr><tr class="ad"><td class="pls"></td><td class="plc"></td></tr>
      </table></div>"""


def version_6(n, name, body):
    return f"""<div class="mainbox viewthread">{"<h1>开机蓝屏</h1>" * (n == 0)}<table id="pid8810{n}"><tr>
      <td class="postauthor"><cite><a href="space.php?uid={n}" class="dropmenu">{name}</a></cite>
      <p><em>{("新手上路", "中级会员")[n % 2]}</em></p><dl class="profile"><dt>帖子</dt><dd>{n * 9}</dd><dt>注册时间</dt>
      <dd>200{n}-3-1</dd><dt>最后登录</dt><dd>2019-5-{n + 2}</dd></dl><ul><li><a href="pm.php?uid={n}">发短消息</a></ul></td>
      <td class="postcontent"><div class="postinfo"><strong>{n + 1}<sup>#</sup></strong><em>大</em> <em>中</em> <em>小</em>
      发表于 2019-5-1 10:0{n}&nbsp; <a href="viewthread.php?authorid={n}">只看该作者</a></div>
      <div class="postmessage defaultpost">{"<h2>开机蓝屏</h2>" * (n == 0)}<div id="postmessage_8810{n}" class="t_msgfont">{body}
      </div></div>{f'<div class="signatures">{name}的个性签名，每天进步一点点</div>' * (n % 2)}</td></tr><tr>
      <td class="postauthor"></td><td class="postcontent"><div class="postactions"><p><strong>TOP</strong></p></div></td></tr>
      </table></div>"""


def archiver(n, name, body):
    return f'<p class="author"><strong>{name}</strong> 发表于 2019-5-1 10:0{n}:00</p>{"<h3>开机蓝屏</h3>" * (n == 0)}{body}'


def mobile(n, name, body):
    return f"""<div class="plc cl" id="pid8810{n}"><span class="avatar"><img src="avatar.php?uid={n}"></span>
      <div class="display pi"><ul class="authi"><li class="grey"><em>{n + 1}<sup>#</sup></em><b>
      <a href="home.php?mod=space&amp;uid={n}" class="blue">{name}</a></b></li><li class="grey rela">2019-5-1 10:0{n}:00</li>
      </ul><div class="message">{body}</div></div></div>"""


# Nothing calls a lone floor of the archive a post, so that takes another page of its site.
@pytest.mark.parametrize(
    ("floor", "size"), [*product([x3, version_6, mobile], [1, 2, 8]), (archiver, 2), (archiver, 8)]
)
def test_each_floor_is_a_post_with_only_what_was_written(floor, size):
    floors = "".join(floor(n, NAMES[n], SAID[n].replace("\n", "<br>")) for n in range(size))
    html = f'<title>开机蓝屏</title><div id="postlist">{floors}</div><div id="ft">GMT+8, 2019-5-1 18:00</div>'
    assert [(it.author, it.date[:16], it.body) for it in found("post", html)] == [
        (NAMES[n], f"2019-05-01T10:0{n}", SAID[n]) for n in range(size)
    ]
