"""Each common way of hiding text, explored with no configuration."""

import json
from urllib.parse import parse_qsl

import pytest
from parsel import Selector

from tests.support.server import Answer, page
from tests.support.visiting import visits

pytestmark = pytest.mark.browser

HELPERS = """
const $ = selector => document.querySelector(selector);
const get = async name => (await fetch("/api/" + name)).text();
const add = async (box, name) => box.insertAdjacentHTML("beforeend", await get(name));
const put = async (box, name) => box.innerHTML = await get(name);
"""
API = {"/api/*": lambda seen: f"<p>got {seen.path.removeprefix('/api/')}</p>"}


def site(body, script="", routes=None, style="", **more):
    return visits(page(body, HELPERS + script, f"<style>{style}</style>"), API | (routes or {}), **more)


def got(*names):
    return [f"got {name}" for name in names]


def numbered(last, prefix=""):
    return [f"{prefix}{number}" for number in range(1, last + 1)]


def case(name, expected, *arguments, **more):
    expected = expected.split() if isinstance(expected, str) else expected
    return pytest.param(expected, id=name, marks=site(*arguments, **more))


TALL = "p {height: 300px}"
POINTER = "i, span {cursor: pointer; display: inline-block; min-width: 20px; height: 20px}"

CASES = [
    case(
        "numbered pager with a moving window",
        numbered(12),
        "<div id=out></div><nav></nav>",
        """async function go(n) {
          await put(out, n);
          const near = [n - 2, n - 1, n, n + 1, n + 2].filter(it => it > 0 && it < 13);
          const link = it => it == n ? `<b>${it}</b>` : `<a href=javascript:go(${it})>${it}</a>`;
          $("nav").innerHTML = near.map(link).join(" ");
        }
        go(1)""",
    ),
    case(
        "wordless pager with a delegated listener",
        "a b c d e",
        "<div id=out></div><div id=bar><i class=l></i><i class=r></i></div>",
        """let n = 1; put(out, "a");
        document.addEventListener("click", ({target}) => {
          const to = n + ({l: -1, r: 1}[target.className] ?? 0);
          if (to != n && to > 0 && to < 6) put(out, " abcde"[n = to]);
        })""",
        style=POINTER,
    ),
    case(
        "pager that starts in the middle",
        numbered(7),
        "<div id=out></div><button onclick=go(-1)>上一页</button><button onclick=go(1)>下一页</button>",
        "let n = 4; put(out, n); const go = by => n + by > 0 && n + by < 8 && put(out, n += by)",
    ),
    case(
        "carousel that goes round",
        numbered(4),
        "<div id=out></div><button aria-label=Next onclick='put(out, n++ % 4 + 1)'>›</button>",
        "let n = 1; put(out, n)",
    ),
    case(
        "tabs with a shared pager",
        [f"{tab}{number}" for tab in "abc" for number in (1, 2, 3)],
        "<div>"
        + "".join(f"<button role=tab onclick=\"put(out, (tab = '{it}') + (n = 1))\">Tab {it}</button>" for it in "abc")
        + "</div><div id=out></div><button onclick='n < 3 && put(out, tab + ++n)'>Next</button>",
        "let tab = 'a', n = 1; put(out, 'a1')",
    ),
    case(
        "details that load when opened",
        "a b",
        "".join(
            f"<details ontoggle=\"put(lastChild, '{it}')\"><summary>On {it}</summary><div></div></details>"
            for it in "ab"
        ),
    ),
    case(
        "accordion with one fold open at a time",
        "a b c",
        "".join(f"<section><h3 aria-expanded=false data-id={it}>Topic {it}</h3><div></div></section>" for it in "abc"),
        """onclick = ({target}) => {
          if (!target.dataset.id) return;
          document.querySelectorAll("section div").forEach(it => it.replaceChildren());
          put(target.nextSibling, target.dataset.id);
        }""",
    ),
    case(
        "lazy tree",
        "a b aa ab ba bb aaa aab aba abb baa bab bba bbb",
        "<ul id=tree></ul>",
        """async function branch(list, path) {
          for (const name of [path + "a", path + "b"]) {
            const node = list.appendChild(document.createElement("li"));
            node.innerHTML = `<span></span>${await get(name)}<ul></ul>`;
            const inner = node.lastChild;
            const toggle = () => inner.firstChild ? inner.replaceChildren() : branch(inner, name);
            if (name.length < 3) node.firstChild.onclick = toggle;
          }
        }
        branch(tree, "")""",
        style=POINTER,
    ),
    case(
        "modal dialogs",
        "a b c",
        "".join(f"<li>Person {it} <button onclick=\"show('{it}')\">Details</button>" for it in "abc")
        + "<dialog><div id=out></div><button onclick=parentNode.close()>Close</button></dialog>",
        "async function show(name) { if (!$('dialog').open) { await put(out, name); $('dialog').showModal() } }",
    ),
    case(
        "consent wall",
        "declined",
        """<div id=wall style="position: fixed; inset: 0">We use cookies
        <button onclick="leave('agreed')">Accept all</button>
        <button onclick="leave('declined')">Reject all</button></div>
        <button onclick="choice && put(out, choice)">Show</button><div id=out></div>""",
        "let choice; const leave = how => { choice = how; wall.remove() }",
    ),
    case(
        "two selects",
        [f"{year}{region}" for year in (2011, 2012, 2013) for region in "ns"],
        "<select id=year><option>2011<option>2012<option>2013</select>"
        "<select id=region><option value=n>North<option value=s>South</select><div id=out></div>",
        "(year.onchange = region.onchange = () => put(out, year.value + region.value))()",
    ),
    case(
        "select that fills another",
        "a1 a2 b1 b2",
        "<select id=province><option value=''>省份<option>a<option>b</select>"
        "<select id=city></select><div id=out></div>",
        """province.onchange = () => city.innerHTML = "<option value=''>城市"
          + [1, 2].map(n => `<option>${province.value}${n}`).join("");
        city.onchange = () => city.value.length > 1 && put(out, city.value)""",
    ),
    case(
        "radios",
        "a b",
        "".join(f"<label><input type=radio name=r onchange=\"put(out, '{it}')\">Kind {it}</label>" for it in "ab")
        + "<div id=out></div>",
    ),
    case(
        "hover cards after a delay",
        "a b",
        "<p><u>a</u> and <u>b</u></p><div id=out></div>",
        """for (const it of document.querySelectorAll("u")) {
          let timer;
          it.onmouseenter = () => timer = setTimeout(() => put(out, it.textContent), 400);
          it.onmouseleave = () => { clearTimeout(timer); out.replaceChildren() };
        }""",
    ),
    case(
        "pointerdown only",
        "a",
        "<span>Open</span><div id=out></div>",
        "$('span').addEventListener('pointerdown', () => put(out, 'a'))",
    ),
    case(
        "trusted clicks only",
        "a",
        "<button>Open</button><div id=out></div>",
        "$('button').onclick = event => event.isTrusted && put(out, 'a')",
    ),
    case(
        "endless scrolling",
        numbered(9),
        "<div id=out></div>",
        """let n = 3, busy = false;
        out.innerHTML = [1, 2, 3].map(it => `<p>got ${it}</p>`).join("");
        onscroll = async () => {
          if (busy || n == 9 || innerHeight + scrollY < document.body.scrollHeight - 50) return;
          busy = true; await add(out, ++n); busy = false;
        }""",
        style="p {height: 600px}",
    ),
    case(
        "a long list that grows at its end, loses rows and grows in its middle",
        numbered(6),
        "<div id=out></div><button id=more>Load more</button>",
        """let n = 0;
        out.innerHTML = Array.from({length: 150}, (_, row) => `<p>row ${row}</p>`).join("");
        more.onclick = async () => {
          if (n == 6) return;
          await add(out, ++n);
          if (n == 2) out.firstChild.remove();
          if (n == 3) out.lastChild.before(out.firstChild);
          if (n == 4) out.append("text ", "and more");
        }""",
    ),
    case(
        "scrolling that an interval notices",
        numbered(6),
        "<div id=out><p>got 1</p></div>",
        """let n = 1, scrolled = false;
        onscroll = () => scrolled = true;
        setInterval(() => {
          if (scrolled && n < 6 && innerHeight + scrollY >= document.body.scrollHeight - 50) add(out, ++n);
          scrolled = false;
        }, 400)""",
        style="p {height: 1000px}",
    ),
    case(
        "a sentinel that comes into view",
        numbered(8),
        "<div id=out></div><div id=end style='height: 5px'></div>",
        """let n = 0;
        const watcher = new IntersectionObserver(async ([entry]) => {
          if (!entry.isIntersecting || n == 8) return;
          watcher.unobserve(end); await add(out, ++n); watcher.observe(end);
        });
        watcher.observe(end)""",
        style=TALL,
    ),
    case(
        "inner scrolling",
        numbered(6),
        "<div id=out style='height: 200px; overflow: auto'><p>got 1</p></div>",
        """let n = 1, busy = false;
        out.onscroll = async () => {
          if (busy || n == 6 || out.scrollTop + 210 < out.scrollHeight) return;
          busy = true; await add(out, ++n); busy = false;
        }""",
        style=TALL,
    ),
    case(
        "a chat that loads upwards",
        numbered(4),
        "<div id=out style='height: 200px; overflow: auto'><p>got 1</p></div>",
        """let n = 1, busy = false;
        out.scrollTop = 1000;
        out.onscroll = async () => {
          if (busy || n == 4 || out.scrollTop > 10) return;
          busy = true; out.insertAdjacentHTML("afterbegin", await get(++n)); out.scrollTop = 300; busy = false;
        }""",
        style=TALL,
    ),
    case(
        "virtual list that reuses its rows",
        numbered(150),
        "<div id=box style='height: 200px; overflow: auto'><div style='height: 3000px'>"
        "<div id=out style='position: relative'></div></div></div>",
        """out.innerHTML = "<div style='height: 20px'></div>".repeat(10);
        (box.onscroll = () => {
          const first = Math.floor(box.scrollTop / 20);
          out.style.top = first * 20 + "px";
          [...out.children].forEach((row, index) => row.textContent = "got " + (first + index + 1));
        })()""",
    ),
    case(
        "nested frames",
        "inner1 inner2 outer written",
        "<iframe src=/outer></iframe><iframe srcdoc='<p>got written'></iframe>",
        routes={
            "/outer": page("<p>got outer</p><iframe src=/inner></iframe>"),
            "/inner": page(
                "<div id=out></div><button onclick=put(out,'inner2')>Next</button>", HELPERS + "put(out, 'inner1')"
            ),
        },
    ),
    case(
        "frame from another site",
        "a",
        "",
        "document.body.innerHTML = `<iframe src='http://localhost:${location.port}/far'></iframe>`",
        routes={"/far": page("<button onclick=put(out,'a')>Comments</button><div id=out></div>", HELPERS)},
    ),
    case(
        "frame that buttons point elsewhere",
        "a b c",
        "".join(f"<button onclick=\"$('iframe').src = '/api/{it}'\">Part {it}</button>" for it in "bc")
        + "<iframe src=/api/a></iframe>",
    ),
    case(
        "open and closed shadow roots",
        "open closed slotted",
        "<div id=one><p>got slotted</p></div><div id=two></div>",
        """for (const [host, mode] of [[one, "open"], [two, "closed"]]) {
          const root = host.attachShadow({mode});
          root.innerHTML = "<slot></slot><button>Show</button><div></div>";
          root.children[1].onclick = () => put(root.lastChild, mode);
        }""",
    ),
    case(
        "jsonp",
        numbered(3),
        "<p id=out></p><a href=# onclick='turn(); return false'>下一页</a>",
        """let n = 0;
        function turn() {
          if (n == 3) return;
          const name = "cb" + Date.now() + ++n;
          window[name] = data => out.textContent = data.text;
          const src = `/jsonp?n=${n}&callback=${name}`;
          document.head.append(Object.assign(document.createElement("script"), {src}));
        }
        turn()""",
        routes={
            "/jsonp": lambda seen: Answer('{callback}({{"text": "got {n}"}})'.format(**seen.query), "text/javascript")
        },
    ),
    case(
        "synchronous request, timer and worker",
        "sync timer worker",
        "<button id=a>Alpha</button><button id=b>Beta</button><button id=c>Gamma</button>"
        "<div id=x></div><div id=y></div><div id=z></div>",
        """a.onclick = () => { const it = new XMLHttpRequest(); it.open("GET", "/api/sync", false);
          it.send(); x.innerHTML = it.response };
        b.onclick = () => setTimeout(() => put(y, "timer"), 3000);
        c.onclick = () => new Worker("/worker.js").onmessage = event => z.innerHTML = event.data""",
        routes={
            "/worker.js": Answer("fetch('/api/worker').then(it => it.text()).then(postMessage)", "text/javascript")
        },
    ),
    case(
        "pager that keeps its place in the address",
        numbered(4),
        "<div id=out></div><button>Next</button>",
        """let n = 1; put(out, n);
        $("button").onclick = () => { if (n < 4) { history.pushState(0, "", "?page=" + ++n); put(out, n) } }""",
    ),
    case(
        "replies inside the pages of comments",
        [f"{n}{it}{reply}" for n in (1, 2) for it in "ab" for reply in ("", "-reply")],
        "<ul id=out></ul><button onclick='n < 2 && go()'>Next</button>",
        """let n = 0;
        const row = name => `<li><p>got ${name}</p><a href=#
          onclick="put(nextSibling, '${name}-reply'); return false">View 1 reply</a><div></div>`;
        const go = () => out.innerHTML = row(++n + "a") + row(n + "b");
        go()""",
    ),
    case(
        "two selects and a button",
        [f"{year}{region}" for year in (2011, 2015, 2019) for region in "ns"],
        "<select id=year><option>2011<option>2015<option>2019</select>"
        "<select id=region><option value=n>North<option value=s>South</select>"
        "<button onclick='put(out, year.value + region.value)'>查询</button><div id=out></div>",
    ),
    case(
        "two selects that show nothing until both are chosen",
        [f"{year}{region}" for year in (2011, 2012, 2013) for region in "ns"],
        "<select id=year><option value=''>Year<option>2011<option>2012<option>2013</select>"
        "<select id=region><option value=''>Region<option value=n>North<option value=s>South</select>"
        "<div id=out></div>",
        "year.onchange = region.onchange = () => year.value && region.value && put(out, year.value + region.value)",
    ),
    case(
        "two rows of buttons that filter together",
        [year + region for year in "abc" for region in "ns"],
        "<div>"
        + "".join(f"<button onclick=\"put(out, (year = '{it}') + region)\">Year {it}</button>" for it in "abc")
        + "</div><div>"
        + "".join(f"<button onclick=\"put(out, year + (region = '{it}'))\">Side {it}</button>" for it in "ns")
        + "</div><div id=out></div>",
        "let year = 'a', region = 'n'; put(out, 'an')",
    ),
    case(
        "a menu that shows one record at a time",
        numbered(9),
        "<button id=opener aria-haspopup=menu>Choose</button><ul id=entries></ul><div id=out></div>",
        """const entry = n => `<li role=menuitem onclick="entries.innerHTML = ''; put(out, ${n})">Entry ${n}`;
        $("#opener").onclick = () => entries.innerHTML = entries.firstChild ? "" : [...Array(9).keys()]
          .map(n => entry(n + 1)).join("");
        put(out, 1)""",
    ),
    case(
        "a dropdown that opens when its field gets the focus",
        "a b",
        "<input id=field role=combobox><ul id=entries></ul><div id=out></div>",
        """const entry = it => `<li role=option onmousedown="entries.innerHTML = ''; put(out, '${it}')">Kind ${it}`;
        field.onfocus = () => entries.innerHTML = entry("a") + entry("b")""",
    ),
    case(
        "empty pages in the middle of a pager",
        "1 2 6",
        "<div id=out></div><button>Next</button>",
        """let n = 0;
        ($("button").onclick = async () => {
          const text = await get(++n);
          out.innerHTML = n > 2 && n < 6 ? "No events" : text;
          $("button").disabled = n == 6;
        })()""",
    ),
    case(
        "a feed that moves on the wheel",
        numbered(8),
        "<div id=frame style='position: fixed; inset: 0; overflow: hidden'><div id=out></div></div>",
        """let n = 0, offset = 0, busy = false;
        const load = async () => { busy = true; await add(out, ++n); busy = false };
        frame.onwheel = ({deltaY}) => {
          const end = out.offsetHeight - innerHeight;
          offset = Math.max(0, Math.min(end, offset + deltaY));
          out.style.transform = `translateY(${-offset}px)`;
          if (!busy && n < 8 && offset > end - 100) load();
        };
        load()""",
        style="p {height: 1500px}",
    ),
    case(
        "slides that move on the arrow key",
        numbered(5),
        "<div id=out></div>",
        "let n = 1; put(out, n); onkeydown = ({key}) => key == 'ArrowDown' && n < 5 && put(out, ++n)",
    ),
    case(
        "scripts that wait for a first movement",
        "late",
        "<div id=out></div>",
        """let moves = 0;
        for (const type of ["keydown", "mousemove"]) addEventListener(type, () => ++moves == 2 && put(out, "late"))""",
    ),
]


@pytest.mark.parametrize("expected", CASES)
def test_all_the_text_comes_once(visit, expected):
    assert sorted(visit.starting("got ")) == sorted(got(*expected))
    assert (visit.stop_reason, visit.warnings) == ("exhausted", [])


@site(
    "<div id=out></div><button>Load more</button>",
    "let n = 0; $('button').onclick = () => { add(out, ++n); if (n == 12) $('button').remove() }",
)
def test_load_more_gives_one_state(visit):
    (state,) = visit.states
    assert visit.starting("got ") == got(*numbered(12))
    assert state.html.count(">got ") == len(visit.asked()) == 12
    assert [str(event) for event in state.events] == ['click "Load more" ×12']


@site(
    """<h1>List</h1><div id=out></div><nav><button onclick=go(1)>First</button><button onclick=go(n-1)>Previous</button>
    <button onclick=go(n+1)>Next</button><button onclick=go(13)>Last</button></nav>""",
    "let n; const go = to => to > 0 && to < 14 && put(out, n = to); go(1)",
)
def test_a_pager_gives_a_state_and_costs_about_a_request_for_each_page(visit):
    assert visit.starting("got ") == got(*numbered(13))
    assert [state.html.count("<p>got") for state in visit.states] == [1] * 13
    assert visit.lines.count("List") == 1
    assert len(visit.asked()) <= 13 + 4


@site(
    "".join(f"<section class={it}><div></div><button>Next</button></section>" for it in "ab"),
    """for (const it of document.querySelectorAll("section")) {
      let n = 0;
      (it.lastChild.onclick = () => n < 6 && put(it.firstChild, it.className + ++n))();
    }""",
)
def test_independent_widgets_cost_their_sum(visit):
    assert sorted(visit.starting("got ")) == got(*numbered(6, "a"), *numbered(6, "b"))
    assert visit.exploration.actions <= 6 + 6 + 4


def postback(seen):
    number = int(dict(parse_qsl(seen.body.decode())).get("__EVENTARGUMENT", "Page$1")[5:])
    pages = (f"<a href=\"javascript:__doPostBack('grid','Page${n}')\">{n}</a> " for n in (1, 2, 3) if n != number)
    return page(
        f"""<form method=post id=form><input type=hidden name=__VIEWSTATE value=v{number}>
        <input type=hidden name=__EVENTTARGET><input type=hidden name=__EVENTARGUMENT>
        <p>got {number}</p><div class=pager>{"".join(pages)}</div></form>""",
        "function __doPostBack(a, b) { form.__EVENTTARGET.value = a; form.__EVENTARGUMENT.value = b; form.submit() }",
    )


@visits(postback)
def test_a_postback_is_a_state(visit):
    assert (visit.starting("got "), len(visit.states), visit.stop_reason) == (got(1, 2, 3), 3, "exhausted")


@site(
    """<button onclick="window.open('/popup')">Window</button><button onclick="location = '/moved'">Story</button>
    <a href=/blank target=_blank>Blank</a>
    <form action=/filter><input type=hidden name=k value=1><button>Show</button></form>
    <button onclick="put(out, 'a')">Details</button><div id=out></div>"""
)
def test_navigations_and_popups_are_links_and_the_page_goes_on(visit):
    assert visit.links == {"/popup", "/moved", "/blank", "/filter?k=1"}
    assert visit.starting("got ") == got("a")
    assert {seen.path for seen in visit.server.seen} == {"/", "/robots.txt", "/api/a"}


@site(
    "<p id=clock></p><p id=online></p><div id=out></div><button onclick='n < 4 && put(out, ++n)'>Next</button>"
    "<button onclick=0>Idle</button>",
    """let n = 1, polls = 0; put(out, n);
    setInterval(() => clock.textContent = "clock " + Date.now(), 20);
    (async function poll() { await get("poll"); online.textContent = "online " + ++polls; setTimeout(poll, 50) })()""",
)
def test_clocks_and_polling_are_no_news(visit):
    assert (visit.starting("got "), visit.stop_reason) == (got(1, 2, 3, 4), "exhausted")
    assert len(visit.starting("clock")) <= 1 >= len(visit.starting("online"))
    assert len(visit.states) == 4


@site(
    "<p>Text</p><div><button id=on>›</button><b id=heading></b><div id=days></div></div>",
    """const month = new Date(2024, 0);
    (on.onclick = () => {
      month.setMonth(month.getMonth() + 1);
      heading.textContent = `${month.getFullYear()}年${month.getMonth() + 1}月`;
      days.innerHTML = [...Array(30).keys()].map(n => `<button onclick=0>${n + 1}</button>`).join("");
    })()""",
)
def test_a_date_picker_costs_a_few_actions(visit):
    assert visit.stop_reason == "exhausted"
    assert visit.exploration.actions < 15


@site(
    "<form><textarea></textarea>"
    + "".join(f"<button type=button class={it} onclick='this.append(1)'>{it}</button>" for it in "BIUSHQLTON")
    + "</form><button onclick=put(out,'a')>Kommentare</button><div id=out></div>"
)
def test_an_editor_costs_a_few_actions(visit):
    assert visit.starting("got ") == got("a")
    assert visit.outcome("B") == "skipped: it belongs to an editor"
    assert visit.exploration.actions < 8


def drawn_selects(fields):
    drawn = (
        f"<p><select hidden><option>1<option>2</select><span class=pick onclick=say(this)>{it}</span>"
        for it in "abcdefgh"
    )
    say = "<script>const say = (it) => out.innerHTML += '<p>got ' + it.textContent</script>"
    return site(f"<form method=post>{fields}{''.join(drawn)}</form><div id=out></div>{say}")


@pytest.mark.parametrize(
    "fired",
    [
        pytest.param(4, id="for writing", marks=drawn_selects("<input value='Night Trains'><input name=isbn>")),
        pytest.param(8, id="for choosing", marks=drawn_selects("<input value=1>")),
    ],
)
def test_drawn_selects_are_an_editors_only_in_a_form_that_is_for_writing(visit, fired):
    assert len(visit.starting("got ")) == fired


@site(
    "<select id=year onchange='put(out, value)'><option>a<option>b<option>c</select><div id=out></div>",
    ajax={"steps": [{"css": "#year", "text": "b"}]},
)
def test_a_select_keeps_the_value_that_a_step_gave_it(visit):
    assert visit.starting("got ") == got("b")


@site(
    "<p id=price>price 10</p>"
    "<select onchange=\"price.textContent = 'price ' + value\"><option value=10>S<option value=12>L</select>"
)
def test_a_price_is_news(visit):
    assert visit.starting("price") == ["price 10", "price 12"]


def comments(change):
    pages = [[("Ann", "+1"), ("Bo", "+1")], [("Cy", "+1"), ("Di", "Fine")], [("Ed", "Fine"), ("Flo", "+1")]]
    rows = ["".join(f"<li><div>{name}</div><p>{text}</p></li>" for name, text in it) for it in pages]
    script = (
        f"const rows = {json.dumps(rows)}; const go = () => rows.length && (out.innerHTML {change} rows.shift()); go()"
    )
    return site("<ul id=out></ul><button onclick=go()>Next</button>", script)


@pytest.mark.parametrize("how", [pytest.param(it, marks=comments(it)) for it in ("=", "+=")])
def test_identical_comments_of_different_people_are_all_kept(visit, how):
    assert [line for line in visit.lines if line != "Next"] == "Ann +1 Bo +1 Cy +1 Di Fine Ed Fine Flo +1".split()


@site(
    """<p>Un<b>believ</b>able 中<em>文</em>
    字</p><div style="display: flex"><span>left</span><span>right</span></div><div id=out></div>""",
    r"""out.innerHTML = "<table><tr><th>Name<th>Age<tr><td>Ann<td>30</table><pre>if a:\n    b &lt; c</pre>" """,
)
def test_rendered_text_keeps_its_structure(visit):
    assert visit.lines == ["Unbelievable 中文字", "left", "right", "Name | Age", "Ann | 30", "if a:", "    b < c"]


@site(
    "<div id=host></div><iframe src=/api/framed></iframe>",
    "host.attachShadow({mode: 'open'}).innerHTML = '<p>got shadow &lt;b></p>'",
)
def test_selectors_reach_into_frames_and_shadow_roots(visit):
    assert Selector(text=visit.states[0].html).css("p::text").getall() == got("shadow <b>", "framed")
