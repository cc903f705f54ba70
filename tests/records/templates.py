"""Pages in the manner of common forums and comment systems. Each takes posts, and gives the HTML that shows them."""

from typing import NamedTuple


class Said(NamedTuple):
    id: int
    author: str
    date: str
    body: str


VOICES = {
    "chinese": (
        ["北塘散人", "river_owl", "江南小鱼39", "灯下客"],
        "2026-3-{day} 08:3{n}",
        [
            "请问这个问题应该怎么解决？试了好几种办法都不行。",
            "谢谢分享",
            "同问，我也遇到了。",
            "先备份数据，再重装驱动就好了",
            "顶",
            "学习了",
        ],
    ),
    "english": (
        ["Mara Quill", "owl_77", "J. Okafor", "tomtom"],
        "Mar {day}, 2026 at 8:3{n} am",
        [
            "Has anyone got this to work on a second screen?",
            "Same here.",
            "Try the older driver",
            "+1",
            "+1",
            "Thanks!",
        ],
    ),
}


def conversation(voice="chinese", size=6):
    names, date, bodies = VOICES[voice]
    return [Said(7100 + n, names[n % 4], date.format(day=n // 2 + 1, n=n), bodies[n]) for n in range(size)]


TEMPLATES = {}
MENU = '<div class="top"><a href="/">首页</a> <a href="/new">最新</a> <a href="/login">登录</a></div>'


def template(function):
    TEMPLATES[function.__name__] = function
    return function


def document(main):
    return f"<html><head><title>T</title></head><body>{MENU}{main}<div>GMT+8, 2026-3-5 12:00</div></body></html>"


def each(posts, form):
    return "".join(form.format(n=n, odd=n % 2, votes=n * 7 % 11, **post._asdict()) for n, post in enumerate(posts, 1))


@template
def discuz(posts):
    def floor(n, post):
        signature = f'<div class="sign">{post.author}的签名：海内存知己，天涯若比邻，欢迎来我的空间做客</div>' * (n % 2)
        edited = f'<i class="pstatus"> 本帖最后由 {post.author} 于 2026-3-4 10:00 编辑 </i><br><br>' * (n == 0)
        noise = '<font class="jammer">7 k% Q# x</font><span style="display:none">; f8 Z/ p</span>' * (n == 1)
        return f"""<div id="post_{post.id}"><table id="pid{post.id}" class="plhin"><tr>
          <td class="pls" rowspan="2"><div class="pls favatar"><div class="pi"><div class="authi">
            <a href="home.php?mod=space&uid={len(post.author)}{n}" class="xw1">{post.author}</a></div></div>
            <div class="p_pop blk bui" style="display: none"><div class="i y"><div><strong>
              <a href="home.php?mod=space&uid={n}" class="xi2">{post.author}</a></strong><em>当前离线</em></div>
              <dl class="cl"><dt>注册时间</dt><dd>201{n % 10}-5-1</dd><dt>最后登录</dt><dd>2026-3-{n % 4 + 1}</dd></dl>
            </div></div>
            <div class="tns xg2"><table><th><p><a href="home.php?do=thread">{n * 13}</a></p>主题</th>
              <td><p><a href="home.php?do=profile">{n * 131}</a></p>积分</td></table></div>
            <p><em><a href="home.php?mod=spacecp&gid=1{n}">{("新手上路", "金牌会员", "论坛元老")[n % 3]}</a></em></p>
            <ul class="xl"><li class="pm2"><a href="home.php?mod=spacecp&ac=pm">发消息</a></li></ul></div></td>
          <td class="plc"><div class="pi"><strong><a href="forum.php?mod=redirect&goto=findpost&pid={post.id}">
            {("楼主", "沙发", "板凳")[n] if n < 3 else f"<em>{n + 1}</em><sup>#</sup>"}</a></strong>
            <div class="pti"><div class="authi"><em id="authorposton{post.id}">发表于 {post.date}</em>
              <span class="pipe">|</span><a href="forum.php?authorid={n}">只看该作者</a></div></div></div>
            <div class="pct"><div class="pcb"><div class="{"t_fsz" if n else "pcbs"}"><table><tr>
              <td class="t_f" id="postmessage_{post.id}">{edited}{post.body}{noise}</td></tr></table></div></div></div>
          </td></tr><tr><td class="plc plm">{signature}</td></tr>
          <tr><td class="pls"></td><td class="plc"><div class="po"><div class="pob cl"><em>
            <a class="fastre" href="forum.php?mod=post&repquote={post.id}">回复</a></em>
            <p><a href="javascript:;">举报</a></p></div></div></td></tr></table></div>"""

    title = '<table><tr><td class="pls">查看: 99 | 回复: 5</td><td class="plc"><h1>一个话题</h1></td></tr></table>'
    return f'<div id="postlist">{title}{"".join(floor(n, post) for n, post in enumerate(posts))}</div>'


@template
def tieba(posts):
    return each(
        posts,
        """<div class="l_post j_l_post" data-pid="{id}"><div class="d_author"><ul class="p_author">
        <li class="d_name"><a class="p_author_name" href="/home/main?un={n}">{author}</a></li>
        <li class="l_badge"><a href="/f/like/level"><div class="d_badge_title">铁杆吧友</div><div>{votes}</div></a></li>
        </ul></div><div class="d_post_content_main"><div class="p_content"><cc><div class="d_post_content">{body}</div>
        </cc></div><div class="core_reply"><div class="post-tail-wrap"><span>IP属地:广东</span>
        <span class="tail-info">来自<a href="/client">Android客户端</a></span><span class="tail-info">{n}楼</span>
        <span class="tail-info">{date}</span></div><a href="#">回复</a></div></div></div>""",
    )


@template
def topic_and_replies(posts):
    first, *replies = posts
    topic = f"""<div class="box"><div class="header"><h1>话题</h1><small class="gray">
      <a href="/member/a{first.id}">{first.author}</a> · <span>{first.date}</span> · 812 次点击</small></div>
      <div class="cell"><div class="topic_content">{first.body}</div></div></div>"""
    reply = """<div id="r_{id}" class="cell"><table><tr><td><img class="avatar"></td><td>
      <div class="fr"><span class="no">{n}</span></div><strong>
      <a href="/member/b{id}" class="dark">{author}</a></strong>
      <span class="ago">{date} via iPhone</span><div class="sep5"></div><div class="reply_content">{body}</div>
      </td></tr></table></div>"""
    return f'{topic}<div class="box"><div class="cell">{len(replies)} 条回复</div>{each(replies, reply)}</div>'


@template
def question_and_answers(posts):
    post = """<div class="post-layout"><div class="votecell"><button>Up</button><div>{votes}</div></div>
      <div class="postcell"><div class="s-prose"><p>{body}</p></div><div><div class="post-menu">
      <a href="/a/{id}">Share</a> <a href="/posts/{id}/edit">Improve this answer</a></div>
      <div class="post-signature"><div class="user-info"><div class="time">answered <span>{date}</span></div>
      <div class="user-details"><a href="/users/{id}/x">{author}</a><div class="flair"><span>{votes},120</span>
      <span>{n} gold badges</span></div></div></div></div></div></div></div>"""
    answers = each(posts[1:], f'<div class="answer" data-answerid="{{id}}">{post}</div>')
    return f'<h1>How?</h1><div class="question">{each(posts[:1], post)}</div><div id="answers">{answers}</div>'


@template
def blog_comments(posts):
    article = """<article class="post"><h1>A title</h1><p>By <a class="author" href="/author/ed/">Ed</a> on
      <time>2026-02-01</time></p><div class="entry-content"><p>An article is no post at all.</p></div></article>"""
    comment = """<li id="comment-{id}" class="comment depth-1 odd-{odd}"><article class="comment-body">
      <footer class="comment-meta"><div class="comment-author vcard"><b class="fn">{author}</b>
      <span class="says">says:</span></div><div class="comment-metadata"><a href="#comment-{id}"><time>{date}</time>
      </a></div></footer><div class="comment-content"><p>{body}</p></div>
      <div class="reply"><a href="?replytocom={id}#respond">Reply</a></div></article></li>"""
    return f'{article}<ol class="comment-list">{each(posts, comment)}</ol>'


@template
def hashed_classes(posts):
    return each(
        posts,
        """<div class="css-1a"><div class="css-9x"><img></div><div class="css-k2"><div class="css-h7">{author}</div>
        <div class="css-p0">{body}</div><div class="css-z4"><span>{date}</span><span>赞 {votes}</span><span>回复</span>
        </div></div></div>""",
    )


@template
def no_classes(posts):
    return each(
        posts,
        """<div><div><b>{author}</b> <i>{date}</i></div><div>{body}</div>
        <div><span>顶[{votes}]</span> <span>回复</span></div></div>""",
    )


@template
def two_table_rows(posts):
    rows = "<tr><td>作者：{author} 时间：{date}</td></tr><tr><td>{body}</td></tr>"
    return f"<table>{each(posts, rows)}</table>"


@template
def definition_list(posts):
    return f"<dl>{each(posts, '<dt><a href=/u/{id}>{author}</a> {date}</dt><dd>{body}</dd>')}</dl>"


@template
def bare_text(posts):
    return f"<ul>{each(posts, '<li><b>{author}</b> <small>{date}</small><br>{body} <a href=#>Reply</a></li>')}</ul>"


@template
def one_line(posts):
    line = '<li><a href="/u/{id}">{author}</a>：<span class="t">{body}</span> <span class="d">{date}</span></li>'
    return f"<ul>{each(posts, line)}</ul>"


@template
def paragraphs(posts):
    return each(posts, "<div><p>{author} wrote on {date}:</p><p>{body}</p><p><a href=/r/{id}>Reply</a></p></div>")


@template
def table_with_profiles(posts):
    row = """<tr><td><a href="profile.php?u={id}">{author}</a><br>Joined: 0{odd}/1{odd}/2011<br>Posts: {votes}</td>
      <td><div>Posted: {date}</div><hr><div>{body}</div></td></tr>"""
    return f"<table><tr><th>Author</th><th>Message</th></tr>{each(posts, row)}</table>"


@template
def reviews(posts):
    return each(
        posts,
        """<div class="review-item"><header><a href="/people/{id}/" class="name">{author}</a><span title="力荐"></span>
        <span class="main-meta">{date}</span></header><div class="main-bd"><div class="short-content">{body}</div>
        <div class="action"><a href="javascript:;">有用 {votes}</a> <a href="/review/{id}/#comments">{n}回应</a></div>
        </div></div>""",
    )


@template
def answers_with_mottos(posts):
    return each(
        posts,
        """<div class="List-item"><div class="AuthorInfo"><a href="/people/a{id}">{author}</a>
        <div class="badge">互联网行业从业者，热爱生活，我是{author}</div></div><span>{votes} 人赞同了该回答</span>
        <div class="Rich"><span class="RichText"><p>{body}</p></span><div><a href="/answer/{id}">编辑于 {date}</a></div>
        <div><button>赞同 {votes}</button></div></div></div>""",
    )


@template
def three_cells(posts):
    row = "<tr><td><a href=/user/{id}>{author}</a><td width=1><td><div>{date}</div><div>{body}</div>"
    return f"<table>{each(posts, row)}</table>"
