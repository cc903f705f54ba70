// Draws the panes and widgets that test_random_sites.py serves.

const make = (tag, text = "") => Object.assign(document.createElement(tag), { textContent: text });
const NAMES = [["North", "South", "West"], ["Red", "Green"]];

async function fill(box, path, append) {
  const { rows, widgets, long } = await (await fetch("/part/" + path)).json();
  if (!append) box.replaceChildren();
  box.append(...(long ? [virtualList(rows)] : rows.map((row) => make("p", row))));
  box.append(...widgets.map((spec, index) => widget(spec, `${path}/${index}`)));
}

function virtualList(rows) {
  const frame = make("div"), track = make("div"), view = make("div");
  frame.style.cssText = "height: 100px; overflow: auto";
  track.style.height = rows.length * 20 + "px";
  view.style.position = "relative";
  (frame.onscroll = () => {
    const first = Math.floor(frame.scrollTop / 20);
    view.style.top = first * 20 + "px";
    view.replaceChildren(...rows.slice(first, first + 6).map((row) => make("p", row)));
  })();
  frame.append(track);
  track.append(view);
  return frame;
}

function widget({ kind, wordless, redrawn, size }, path) {
  const root = make("section"), bar = make("div"), box = make("div");
  let at = kind == "fold" ? -1 : 0;
  async function go(to) {
    if (to == at || to >= size || (to < 0 && kind != "fold")) return;
    at = to;
    if (at < 0) box.replaceChildren();
    else await fill(box, `${path}-${at}`, kind == "more");
    if (redrawn) draw();
  }
  const control = (label, onclick) => Object.assign(wordless ? make("i") : make("button", label), { onclick });
  const each = (label) => Array.from({ length: size }, (_, index) => control(label(index), () => go(index)));
  function select(names, chosen, choose) {
    const element = make("select");
    element.append(...names.map((name) => make("option", name)));
    element.selectedIndex = chosen;
    element.onchange = () => choose(element.selectedIndex);
    return element;
  }
  // Its entries exist only while it is open.
  function menu() {
    const entries = make("ul");
    const entry = (name, index) => Object.assign(make("li", name), { onclick: () => (entries.replaceChildren(), go(index)) });
    return [control("Region", () => entries.replaceChildren(...(entries.firstChild ? [] : NAMES[0].slice(0, size).map(entry)))), entries];
  }
  const draw = () => bar.replaceChildren(...{
    fold: () => [control("Details", () => go(at < 0 ? 0 : -1))],
    more: () => [control("Load more", () => go(at + 1))],
    pager: () => [control("Previous", () => go(at - 1)), control("Next", () => go(at + 1))],
    numbers: () => each((index) => index + 1),
    tabs: () => each((index) => NAMES[0][index]),
    select: () => [select(NAMES[0].slice(0, size), at, go)],
    filters: () => [
      select(NAMES[0].slice(0, size / 2), at >> 1, (index) => go(index * 2 + (at & 1))),
      select(NAMES[1], at & 1, (index) => go((at & ~1) + index)),
    ],
    menu,
  }[kind]());
  draw();
  if (at == 0) fill(box, `${path}-0`);
  root.append(bar, box);
  return root;
}

fill(document.querySelector("main"), location.pathname.split("/").pop());
