"""Pages with many folds, and controls that only seem to give something."""

import pytest

from tests.support.server import page
from tests.support.visiting import visits

pytestmark = pytest.mark.browser

FOLDS = 60
ROWS = "".join(
    f"<li><p>Question {n} of the list</p><button aria-expanded=false>Answer</button><div></div>" for n in range(FOLDS)
)
ANSWERS = {f"The answer to number {number}" for number in range(FOLDS)}


def folds(handler, more=""):
    script = f"""let last = null, isBusy = false;
    document.querySelectorAll("li button").forEach((button, number) => button.onclick = () => {{
      const box = button.nextElementSibling, answer = `The answer to number ${{number}}`;
      {handler}
    }})"""
    return visits(page(f"<ul>{ROWS}</ul>{more}", script))


@folds("box.textContent = answer")
def test_many_folds_are_opened_several_at_a_time(visit):
    assert set(visit.lines) >= ANSWERS
    assert visit.exploration.actions < FOLDS


@folds("if (isBusy) return; isBusy = true; setTimeout(() => { box.textContent = answer; isBusy = false }, 50)")
def test_folds_that_ignore_hasty_clicks_are_all_opened(visit):
    assert set(visit.lines) >= ANSWERS


@folds("last?.replaceChildren(); (last = box).textContent = answer")
def test_folds_that_close_each_other_are_all_read(visit):
    assert set(visit.lines) >= ANSWERS


@folds("pane.textContent = answer", "<div id=pane></div>")
def test_rows_that_share_a_pane_are_all_read(visit):
    assert set(visit.lines) >= ANSWERS


@visits(
    page(
        "".join(f"<section><h3><a class=part href=#/part{n}>Part {n}</a></h3><div></div></section>" for n in range(4))
        + "<a href=#/about>About</a>",
        """document.querySelectorAll("h3").forEach((heading, number) => heading.onclick = () => {
          history.pushState(null, "", `#/part${number}`);
          heading.nextSibling.innerHTML = `<p>Inside ${number}</p><a href=#/part${number}/entry>Entry</a>`;
        })""",
    )
)
def test_a_fold_that_writes_its_name_into_the_hash_is_no_other_page(visit):
    assert set(visit.lines) >= {f"Inside {number}" for number in range(4)}
    assert [link.url.partition("#")[2] for state in visit.states for link in state.links] == ["/about"]


@visits(page("<p>Text</p><a href=''>Again</a>", "document.addEventListener('click', () => {})"))
def test_a_bare_link_to_the_page_itself_does_not_load_it_again(visit):
    assert visit.exploration.actions == 1
    assert visit.exploration.requests == 0


@visits(
    page(
        "".join(f"<p>Line {word}" for word in "abcd") + "<button onclick=location.reload()>Again</button><p id=took>",
        "took.textContent = `Made in ${Math.random() * 100}ms`",
    )
)
def test_a_new_timing_after_a_reload_is_no_reason_to_go_on(visit):
    assert visit.exploration.actions == 1


@visits(
    page(
        "<div id=box style='height: 200px; overflow: hidden'><p style='height: 900px'>Held</p></div>",
        "box.onscroll = () => box.scrollTop = 0",
    )
)
def test_a_box_that_a_script_holds_still_is_scrolled_once(visit):
    assert visit.exploration.actions == 1
