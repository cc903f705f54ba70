"""Pages on which text is easily lost or mistaken without a sign: each gives the right text, or a doubt."""

import pytest

from tests.explorer.test_views import hidden
from tests.support.server import Answer, page
from tests.support.visiting import visits

pytestmark = pytest.mark.browser

PROSE = "<p>" + "The harbour office is open on weekdays, and answers letters within a week. " * 2 + "</p>"
ELSEWHERE = "const elsewhere = `http://localhost:${location.port}`;"


def styled(sheet, body, script=""):
    return visits(page(body, script, "<link rel=stylesheet href=/a.css>"), {"/a.css": Answer(sheet, "text/css")})


@styled(
    """.price::before{content:'$'} .gone:after{content:'Sold out';margin-left:1em} b::after{content:attr(data-unit)}
    @media screen{.k::before{content:'\\6cb9\\8017'}}""",
    "<p class=price>20<p class=gone>Tea<p>Weight <b data-unit=kg>3</b><p>百公里<span class=k></span>很低",
)
def test_words_that_a_style_generates_are_text(visit):
    assert visit.lines == ["$20", "Tea Sold out", "Weight 3kg", "百公里油耗很低"]


@styled(
    """.a::before{content:'\\f101'} .b::after{content:' →'} .c::before{content:'home';font-family:'Material Icons'}
    .d::after{content:attr(data-tip);opacity:0} .e::before{content:'x';font-family:shop}
    pre span::before{content:counter(line);counter-increment:line} @media print{a::after{content:attr(href)}}""",
    "<p class=a>A<p class=b>B<p class=c>C<p class=d data-tip=Tip>D<p><i class=e></i>E<pre><span>F</span></pre>"
    "<a href=/g>G</a>",
)
def test_icons_ornaments_and_numbers_of_code_are_not(visit):
    assert visit.lines == list("ABCDEFG")


@styled(
    """.a::after{content:'Toggle';position:absolute;clip:rect(0,0,0,0)}
    .b::before{content:'Step';position:absolute;left:-9999px} .c::after{content:' new';position:absolute}""",
    "<p class=a>A<p class=b>B<p class=c>C",
)
def test_nor_are_generated_words_for_screen_readers(visit):
    assert visit.lines == ["A", "B", "C new"]


@styled(
    """body{counter-reset:part} h2{counter-increment:part} h2::before{content:'Part ' counter(part,upper-roman) ' '}
    ol{counter-reset:item;list-style:none} li::before{counter-increment:item;content:counters(item,'.') ' '}""",
    "<h2>Terms</h2><ol><li>Rent<ol><li>Due<li>Late</ol><li>Keys</ol><h2>Notes</h2><ol><li>Pets</ol>",
)
def test_counters_are_counted(visit):
    assert visit.lines == ["Part I Terms", "1 Rent", "1.1 Due", "1.2 Late", "2 Keys", "Part II Notes", "1 Pets"]


@styled(
    ".open p::after{content:' until noon'}",
    "<div id=box><p>Open</p></div><button onclick=\"box.className='open'\">Show more</button>",
)
def test_a_class_that_an_action_sets_generates_text(visit):
    assert "Open until noon" in visit.lines


@visits("<style>p::before{content:'€'}</style><p>20")
def test_a_page_without_scripts_has_the_text_that_its_own_styles_generate(visit):
    assert visit.lines == ["€20"]


@visits("<p>It <font color=white>k9 </font>works<p style='color:#FFF'>cheap pills")
def test_words_in_the_colour_of_the_paper_are_kept_apart(visit):
    assert (visit.lines, hidden(visit)) == (["It works"], ["k9", "cheap pills"])


@styled(
    """.w{color:#fff} .dark{background:#123} .dark i{color:#123} .photo{background:url(/a.png)}
    .hero{position:relative} .hero img{position:absolute;z-index:-1} .spoiler{color:#000;background:#000}""",
    """<p class=dark><span class=w>On dark</span><i>noise</i><div class=photo><p class=w>On a photo</div>
    <div class=hero><img src=/a.png><p class=w>Over a photo</div><p>It was <span class=spoiler>the cook</span>
    <p class=w style='text-shadow:0 0 2px #000'>Outlined""",
)
def test_words_that_stand_out_from_what_lies_behind_them_are_text(visit):
    assert visit.lines == ["On dark", "On a photo", "Over a photo", "It was the cook", "Outlined"]


@styled("video{position:fixed;inset:0;z-index:-1} p{color:#fff}", "<video></video><div><p>Welcome</div>")
def test_so_are_those_over_a_layer_that_fills_the_window(visit):
    assert visit.lines == ["Welcome"]


def saving(statement):
    """The frame stands for any other page of the site, and opens once the choice has been shown."""
    script = f"""choose.onclick = () => {{ {statement}; out.textContent = 'Chosen: ' + localStorage.getItem(key) }};
      choose.addEventListener('click', () => setTimeout(() => other.src = '/other?' + key, 2000))"""
    body = "<button id=choose>Show more</button><p id=out></p><iframe id=other></iframe>"
    other = page("<p id=out>", "out.textContent = 'Other: ' + localStorage.getItem(location.search.slice(1))")
    return visits(page(body, script), {"/other": other})


@saving("localStorage.setItem(key = 'shop.currency', 'USD')")
def test_a_setting_that_a_click_saves_stays_on_its_page(visit):
    assert {"Chosen: USD", "Other: null"} <= set(visit.lines)


@saving("localStorage[key = 'lang'] = 'en'")
def test_a_setting_that_a_click_assigns_is_taken_back(visit):
    assert {"Chosen: en", "Other: null"} <= set(visit.lines)


@saving("localStorage.setItem(key = 'order', '17')")
def test_any_other_entry_reaches_other_pages(visit):
    assert "Other: 17" in visit.lines


@visits(page("<h1>Results</h1><p id=out>", "setTimeout(() => out.textContent = 'Ashford won', 15000)"))
def test_an_empty_page_gets_its_late_timer(visit):
    assert visit.lines == ["Results", "Ashford won"]


@visits(page(PROSE + "<p id=out>", "setTimeout(() => out.textContent = 'Are you still there?', 15000)"))
def test_a_full_page_does_not(visit):
    assert (len(visit.lines), visit.stop_reason) == (1, "exhausted")


@visits(page("<p>All is well", "setTimeout(() => location.reload(), 20000); setTimeout('location.reload()', 25000)"))
def test_nor_does_one_that_refreshes_itself(visit):
    assert (visit.asked("/").count("/"), visit.stop_reason) == (1, "exhausted")


@visits(page("<nav><a href=/>Home</a></nav><h1>Timetable</h1><canvas width=800 height=600></canvas>"))
def test_a_page_that_is_only_a_canvas_has_a_doubt(visit):
    assert "canvas" in visit.exploration.detail


@visits(page(PROSE + "<canvas width=800 height=600></canvas><script src=/gone.js></script>", "count()"))
def test_a_canvas_and_a_missing_script_beside_text_raise_none(visit):
    assert visit.stop_reason == "exhausted"


@visits(page(PROSE + "<div id=comments></div><script src=/gone.js></script>", "Remarks.start('#comments')"))
def test_comments_whose_script_is_missing_leave_a_doubt(visit):
    assert "/gone.js did not load" in visit.exploration.detail


@visits(
    page("<h1>Jobs</h1><iframe id=jobs></iframe>", ELSEWHERE + "jobs.src = elsewhere + '/jobs'"),
    {"/jobs": Answer(status=403)},
)
def test_a_page_that_is_only_another_hosts_frame_misses_it(visit):
    assert "/jobs did not load" in visit.exploration.detail


@visits(page(PROSE, "new SharedWorker('/worker.js')"))
def test_a_page_that_cannot_do_without_a_shared_worker_has_a_doubt(visit):
    assert "SharedWorker" in visit.exploration.detail


def paged(pager, wiring):
    load = """const load = () => fetch('/api?page=' + at.value).then(it => it.json())
      .then(rows => list.innerHTML = rows.map(it => `<li>${it}`).join('')); load();"""
    rows = {"/api": lambda seen: [f"Firm {letter} of page {seen.target[-1]}" for letter in "ABC"]}
    return visits(page(f"<ul id=list></ul><p>{pager}</p>", load + wiring), rows)


PAGES = [f"/api?page={number}" for number in range(1, 6)]


@paged("第 <input id=at type=number value=1> 页 / 共 5 页 <button id=go>跳转</button>", "go.onclick = load")
def test_a_pager_that_is_a_field_and_a_button_is_turned(visit):
    assert (visit.asked(), len(visit.starting("Firm")), visit.stop_reason) == (PAGES, 15, "exhausted")


@paged("Page <input id=at value=1> of 5", "at.onkeydown = (event) => event.key == 'Enter' && load()")
def test_so_is_one_that_waits_for_the_enter_key(visit):
    assert (visit.asked(), len(visit.starting("Firm")), visit.stop_reason) == (PAGES, 15, "exhausted")


@paged("I am on page <input id=at value=3> of 5", "at.onchange = load")
def test_a_field_that_keeps_the_readers_place_is_left_alone(visit):
    assert visit.asked() == ["/api?page=3"]
