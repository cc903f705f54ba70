"""Random pages of nested pagers, tabs and folds must give all of their text, once."""

from collections import Counter
from hashlib import sha256
from random import Random

import pytest

from tests.support.server import page

PAGES = 30
WIDGETS = """
const make = (tag, text = "") => Object.assign(document.createElement(tag), {textContent: text});
async function fill(box, path, append) {
  const {word, widgets} = await (await fetch("/part/" + path)).json();
  if (!append) box.replaceChildren();
  box.append(make("p", word), ...widgets.map((spec, index) => widget(spec, `${path}/${index}`)));
}
function widget({kind, wordless, redrawn, size}, path) {
  const root = make("section"), bar = make("div"), box = make("div");
  let at = kind == "fold" ? -1 : 0;
  const control = (label, target) => {
    const element = wordless ? make("i") : make("button", label);
    element.onclick = async () => {
      const to = target();
      if (to == at || to >= size || (to < 0 && kind != "fold")) return;
      at = to;
      if (at < 0) box.replaceChildren();
      else await fill(box, `${path}-${at}`, kind == "more");
      if (redrawn) draw();
    };
    return element;
  };
  const each = label => Array.from({length: size}, (_, index) => control(label(index), () => index));
  const draw = () => bar.replaceChildren(...{
    fold: () => [control("Details", () => at < 0 ? 0 : -1)],
    more: () => [control("Load more", () => at + 1)],
    pager: () => [control("Previous", () => at - 1), control("Next", () => at + 1)],
    numbers: () => each(index => index + 1),
    tabs: () => each(index => ["North", "South", "West"][index]),
  }[kind]());
  draw();
  if (at == 0) fill(box, `${path}-0`);
  root.append(bar, box);
  return root;
}
fill(document.querySelector("main"), location.pathname.split("/").pop());
"""
STYLE = "<style>i {display: inline-block; width: 16px; height: 16px; cursor: pointer}</style>"


def widget(random, depth):
    """A widget has panes, and a pane holds a word and perhaps one more widget."""
    kind = random.choice(["pager", "tabs", "fold", "numbers", "more"])
    size = 1 if kind == "fold" else random.randint(2, 3)
    looks = {"kind": kind, "wordless": random.random() < 0.5, "redrawn": random.random() < 0.5, "size": size}
    return looks | {
        "panes": [[widget(random, depth - 1)] if depth and random.random() < 0.5 else [] for _ in range(size)]
    }


def random_layouts(seed, pages=PAGES):
    """Not by Hypothesis, whose seeded examples change with its version and with the constants in our source."""
    random = Random(seed)
    return [[widget(random, depth=2) for _ in range(random.randint(1, 2))] for _ in range(pages)]


def serve_pane(server, path, layout):
    """Return the words of the pane and of all those inside it."""
    words = ["w" + sha256(path.encode()).hexdigest()[:12]]
    server[f"/part/{path}"] = {"word": words[0], "widgets": [each | {"panes": None} for each in layout]}
    for index, each in enumerate(layout):
        for number, pane in enumerate(each["panes"]):
            words += serve_pane(server, f"{path}/{index}-{number}", pane)
    return words


@pytest.mark.browser
@pytest.mark.parametrize("seed", [1, 2])
def test_random_pages_give_all_their_text_once(server, project, seed):
    layouts = random_layouts(seed)
    words = [serve_pane(server, str(number), layout) for number, layout in enumerate(layouts)]
    server["/"] = page("".join(f"<a href=/page/{number}>Open</a> " for number in range(PAGES)))
    server["/page/*"] = page("<main></main>", WIDGETS, STYLE)

    # One at a time, so that each page meets the same lessons from those before it.
    run = project.crawl(server.url, "-a", "ajax=always", CONCURRENT_REQUESTS=1)

    assert run.code == 0, run.log
    counts = Counter(run.text.split())
    wrong = {number: [counts[word] for word in own] for number, own in enumerate(words)}
    wrong = {number: found for number, found in wrong.items() if set(found) != {1}}
    assert not wrong, "\n".join(f"page {number}: counts {wrong[number]} for {layouts[number]}" for number in wrong)
