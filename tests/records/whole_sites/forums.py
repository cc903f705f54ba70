# ruff: noqa: E501

from tests.records.finding import SITE
from tests.records.whole_sites.parts import NICKS, document, in_pages, pick, site


def said(thread, floor):
    words = "我也遇到过这个问题，后来换了电源就好了|顶一下|楼主可以先看看系统日志里有没有报错，再决定要不要重装|学习了|这个价格有点贵，等活动再说吧"
    return f"{pick(words, thread + floor)}{thread}{'！' * floor}"


@site
def forum_in_chinese():
    """A board with a pinned thread, and threads of one or two pages whose posts quote each other."""
    pages, threads, posts, lines = {}, [], [], []
    for n in range(8):
        title, size = f"{pick('求助|分享|讨论', n)}：{pick('新装的电脑开机蓝屏|路由器刷机记录|显示器怎么选|固态硬盘掉速', n)}", (1, 7, 3, 2)[n % 4]  # fmt: skip
        path, floors = f"/thread-{510 + n}-1-1.html", []
        for k in range(size):
            who, pid, time = (n + k * k) % 7, 90100 + 10 * n + k, f"2026-2-{n + 1} 1{k}:05"
            quote = f'<div class="quote"><blockquote><font size="2"><a href="forum.php?mod=redirect&amp;goto=findpost&amp;pid={pid - 1}"><font color="#999999">{NICKS[(n + (k - 1) ** 2) % 7]} 发表于 2026-2-{n + 1} 1{k - 1}:05</font></a></font><br>{said(n, k - 1)}</blockquote></div><br>'
            floors.append(f"""<div id="post_{pid}"><table id="pid{pid}" class="plhin"><tr><td class="pls" rowspan="2"><div class="pi"><div class="authi">
              <a href="space-uid-{who}.html" class="xw1">{NICKS[who]}</a></div></div><div class="avatar"><img src="/avatar/{who}.jpg"></div>
              <div class="tns"><table><tr><th><p>{who * 3}</p>主题</th><th><p>{who * 19}</p>帖子</th><td><p>{who * 71}</p>积分</td></tr></table></div><p><em>{pick("新手上路|中级会员", who)}</em></p></td>
              <td class="plc"><div class="pi"><strong><a href="forum.php?mod=redirect&amp;pid={pid}">{pick("楼主|沙发|板凳|地板|5#|6#|7#", k)}</a></strong><div class="authi"><em id="authorposton{pid}">发表于 {time}:00</em>
              <span class="pipe">|</span><a href="forum.php?authorid={who}">只看该作者</a></div></div><div class="pct"><div class="pcb"><div class="t_fsz"><table><tr><td class="t_f" id="postmessage_{pid}">
              {quote * (k == 2)}{said(n, k)}</td></tr></table></div></div></div></td></tr><tr><td class="plc plm">{'<div class="sign">生活不止眼前的苟且，还有诗和远方的田野</div>' * (who == 2)}</td></tr></table></div>""")
            posts.append(
                {"id": str(pid), "url": SITE + path, "author": NICKS[who], "date": f"2026-02-{n + 1:02}T1{k}:05:00"}
            )
        for number, own in in_pages(floors, 5):
            other = f'<a href="/thread-{510 + n}-{3 - number}-1.html">{3 - number}</a>'
            pager = f'<div class="pg"><strong>{number}</strong>{other}</div>' * (size > 5)
            pages[f"/thread-{510 + n}-{number}-1.html"] = document("zh", title + f" - 第{number}页" * (number > 1), f"""<div id="pt"><a href="/">论坛</a><em>›</em><a href="/forum-2-1.html">硬件</a><em>›</em><a href="{path}">{title}</a></div>
              {pager}<div id="postlist"><table><tr><td class="pls"><span>查看:</span> <span>{n * 53 + 9}</span><span class="pipe">|</span><span>回复:</span> <span>{size - 1}</span></td>
              <td class="plc"><h1 class="ts"><span id="thread_subject">{title}</span></h1><a href="{path}">[复制链接]</a></td></tr></table>{own}</div>""", "门户|论坛|家园")  # fmt: skip
        lines.append(f"""<tbody id="{"stickthread" if n == 0 else "normalthread"}_{510 + n}"><tr><td class="icn"><a href="{path}"><img src="/folder.gif"></a></td>
          <th class="common"><em>[<a href="forum.php?typeid={n % 2}">{pick("整机|外设", n)}</a>]</em> <a href="{path}" class="s xst">{title}</a>{f'<span class="tps">...<a href="/thread-{510 + n}-2-1.html">2</a></span>' * (size > 5)}</th>
          <td class="by"><cite><a href="space-uid-{n % 7}.html">{NICKS[n % 7]}</a></cite><em><span>2026-2-{n + 1}</span></em></td><td class="num"><a href="{path}">{size - 1}</a><em>{n * 53 + 8}</em></td>
          <td class="by"><cite><a href="space-username-{n}.html">{NICKS[(n + (size - 1) ** 2) % 7]}</a></cite><em><a href="forum.php?goto=lastpost&amp;tid={510 + n}">2026-2-{n + 1} 1{size - 1}:05</a></em></td></tr></tbody>""")
        threads.append(
            {
                "url": SITE + path,
                "title": title,
                "?by": NICKS[n % 7],
                "?replies": size - 1,
                "?day": f"2026-02-{n + 1:02}",
            }
        )
    head = '<div class="th"><table><tr><th colspan="2">全部主题</th><td class="by">作者</td><td class="num">回复/查看</td><td class="by">最后发表</td></tr></table></div>'
    pages["/forum-2-1.html"] = document("zh", "硬件", f'<h1>硬件</h1>{head}<form method="post"><table id="threadlisttableid">{"".join(lines)}</table></form>', "门户|论坛|家园")  # fmt: skip
    return pages, [threads, posts]


def threads_of(floor, around="{}"):
    """Five threads. ``floor`` gets a post's number in its thread, its id, author, time and text."""
    pages, threads, posts = {}, [], []
    for n, size in enumerate((6, 1, 3, 2, 9)):
        title, path, floors = (
            f"{pick('求助|分享|讨论', n)}一下{pick('电脑蓝屏|路由器刷机|显示器选购|硬盘掉速', n)}的问题",
            f"/read/{700 + n}",
            [],
        )
        for k in range(size):
            name, time = NICKS[(n + k * k) % 7], f"2026-02-{n + 1:02} 1{k}:05"
            floors.append(floor(k, 90100 + 10 * n + k, name, time, said(n, k)))
            posts.append(
                {"text": said(n, k), "author": name, "date": f"{time.replace(' ', 'T')}:00", "url": SITE + path}
            )
        pages[path] = document("zh", title, f"<h1>{title}</h1>{around.format(''.join(floors))}", "首页|论坛|搜索")
        threads.append({"url": SITE + path, "title": title})
    return pages, [threads, posts]


@site
def forum_with_dates_below():
    """The date stands under the text, beside the floor's number, and replies to a floor have a byline of their own."""

    def floor(k, number, name, time, text):
        return f"""<div class="l_post j_l_post" data-pid="{number}"><div class="d_author"><ul class="p_author"><li class="icon"><a href="/home/main?un={name}"><img src="/p/{k}"></a></li>
          <li class="d_name"><a class="p_author_name" href="/home/main?un={name}">{name}</a></li><li class="l_badge"><a href="/f/like"><div class="d_badge_title">{pick("初级粉丝|铁杆吧友|核心吧友", k)}</div>
          <div class="d_badge_lv">{k + 2}</div></a></li></ul></div><div class="d_post_content_main"><div class="p_content"><cc><div id="post_content_{number}" class="d_post_content">{text}</div></cc></div>
          <div class="core_reply"><div class="core_reply_tail"><a href="#" class="lzl_link">回复</a><div class="post-tail-wrap"><span>IP属地:{pick("广东|北京", k)}</span>
          {'<span class="tail-info">来自<a href="/app">Android客户端</a></span>' * (k % 2)}<span class="tail-info">{k + 1}楼</span><span class="tail-info">{time}</span></div></div></div></div></div>"""

    return threads_of(floor)


@site
def forum_with_a_table_for_each_floor():
    """Each author has dates of joining and of the last visit, and only the first floor has a title."""

    def floor(k, number, name, time, text):
        return f"""<a name="{number}"></a><div class="t5 t2"><table><tr class="tr1"><th rowspan="2" class="r_two"><b>{name}</b><div class="user-pic"><img src="/face/{k}.gif"></div>
          <div>级别: {pick("侠客|骑士", k)}<br>精华: 0<br>发帖: {k * 31}<br>威望: {k * 7} 点<br>注册时间:200{k}-05-06<br>最后登录:2026-03-01</div></th>
          <th class="r_one" id="td_{number}"><div class="tiptop"><span class="fl"><a class="s3 b" href="javascript:;">{k or "楼主"}{"楼" * (k > 0)}</a></span>
          <span class="fl gray">发表于: {time}</span><a href="read.php?uid={k}">只看该作者</a> | <a href="javascript:;">小</a> <a href="javascript:;">中</a></div>
          <div class="tpc_content"><div class="f14" id="read_{number}">{text}</div></div></th></tr><tr class="tr1 r_one"><th>
          {'<div class="sigline"></div><div class="signature">认真你就输了，一直认真你就赢了。</div>' * (k % 3 == 1)}<div class="tipad"><a href="javascript:scroll(0,0)">顶端</a>
          <a href="post.php?action=quote&amp;pid={number}">引用</a></div></th></tr></table></div>"""

    return threads_of(floor)


@site
def forum_with_an_opening_post_apart():
    """The opening post is laid out as an article, and replies as rows whose exact time is a tooltip."""

    def floor(k, number, name, time, text):
        if not k:
            return f"""<div class="box"><div class="header"><small class="gray"><a href="/member/{name}">{name}</a> · <span title="{time}:00">28 天前</span> · {number % 997} 次点击</small></div>
              <div class="cell"><div class="topic_content">{text}</div></div></div>"""
        return f"""<div id="r_{number}" class="cell"><table><tr><td><img src="/avatar/{k}.png" class="avatar"></td><td width="10"></td><td><div class="fr"><span class="no">{k}</span></div>
          <strong><a href="/member/{name}" class="dark">{name}</a></strong> <span class="ago" title="{time}:00">27 天前{" via iPhone" * (k % 2)}</span><div class="sep5"></div>
          <div class="reply_content">{text}</div></td></tr></table></div>"""

    return threads_of(floor)


@site
def forum_with_bylines_in_one_line():
    def floor(k, number, name, time, text):
        return f"""<div class="atl-item" id="{k}"><div class="atl-head"><div class="atl-info"><span>{"作者" if k else "楼主"}：<a href="/{number % 13}">{name}</a></span>
          <span>时间：{time}:00</span></div></div><div class="atl-content"><div class="bbs-content">{text}</div>
          <div class="atl-reply">来自 <a href="/app">客户端</a> | <a href="javascript:;">举报</a> | <span>{k}楼</span> | <a href="javascript:;">点赞</a></div></div></div>"""

    return threads_of(floor)


@site
def forum_with_remarks_and_notices():
    """Floors with noise against copying, notes of edits, a table, a list of other threads, and a box for a reply."""

    def floor(k, number, name, time, text):
        edit = f'<i class="pstatus"> 本帖最后由 {name} 于 2026-2-9 09:0{k} 编辑 </i><br><br>' * (k % 4 == 0)
        noise = f'<font class="jammer">{k} x% q* Z</font><span style="display:none">) a{k}# B</span>' * (k % 2)
        others = "".join(
            f'<li><a href="/thread-{n}-1-1.html">另一个帖子的标题，第{n}篇</a></li>'
            for n in range(number % 7, number % 7 + 4)
        )
        related = f'<div class="mtw mbw"><h3>相关帖子</h3><ul class="xl">{others}</ul></div><div id="p_btn"><a href="/fav"><i>收藏<span>{number % 5}</span></i></a></div>' * (k == 0)  # fmt: skip
        medals = f'<p class="md_ctrl"><img src="/medal{k}.gif"></p><div class="tip" style="display:none"><h4>活跃会员</h4><p>经常参与各类话题的讨论，发帖内容较有主见</p></div>' * (k % 3 == 0)  # fmt: skip
        return f"""<div id="post_{number}"><table id="pid{number}"><tr><td class="pls"><div class="pi"><div class="authi"><a href="home.php?mod=space&amp;uid={number % 50}" class="xw1" style="color:red">{name}</a></div></div>
          <div class="qdsmile"><li><center>TA的每日心情</center><table><tr><th><img src="/kx.gif"></th><th><font>开心</font><br>2026-1-{k + 3} 08:1{k}</th></tr></table></li></div><p>签到天数: {k * 11} 天</p><p>[LV.{k}]常住居民</p>{medals}
          <dl class="pil"><dt>在线时间</dt><dd>{k * 7} 小时</dd><dt>最后登录</dt><dd>2026-3-1</dd></dl></td><td class="plc"><div class="pi"><div class="authi"><em id="authorposton{number}">发表于 {time}</em>
          <span class="pipe">|</span><a href="forum.php?authorid={k}">显示全部楼层</a></div></div><div class="pct"><div class="pcb"><div class="t_fsz"><table><tr><td class="t_f" id="postmessage_{number}">{edit}{text}{noise}</td></tr></table></div>
          </div></div></td></tr><tr><td class="plc plm">{related}</td></tr></table></div>"""

    reply = '<div id="f_pst"><form><table><tr><td class="pls"></td><td class="plc">您需要登录后才可以回帖 <a href="/login">登录</a></td></tr></table></form></div>'
    return threads_of(floor, f'<div id="postlist">{{}}</div>{reply}<div id="ft">GMT+8, 2026-3-5 12:00</div>')
