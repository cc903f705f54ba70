// The list of pages, and the page that is open. A page's states stay packed until it is opened.

/** @type {Record<string, (pages: PageRow[]) => PageRow[]>} */
const ORDERS = {
  states: (pages) => pages.sort((one, other) => other.states - one.states),
  text: (pages) => pages.sort((one, other) => other.characters - one.characters),
  crawled: (pages) => pages,
  cut: (pages) => pages.filter((page) => page.cut_off),
};
let openNumber = -1;

/** @param {Overview} overview */
function setUpPages(overview) {
  const list = byId("pages");
  const filter = /** @type {HTMLInputElement} */ (byId("filter"));
  const order = /** @type {HTMLSelectElement} */ (byId("order"));
  const obvious = overview.sites.length > 1 ? /^https?:\/\// : /^https?:\/\/[^/]*/;
  const haystacks = overview.pages.map((page) => `${page.title} ${page.url} ${readable(page.url)}`.toLowerCase());

  /** @param {PageRow} page */
  function drawRow(page) {
    const open = () => {
      openPage(overview, page.number);
      markCurrent(list, row);
    };
    const row = button(
      "row",
      open,
      element("span", "clip", page.title || "Untitled"),
      element("span", page.cut_off ? "badge bad" : "badge", page.cut_off || counted(page.states, "state")),
      element("span", "clip small muted", readable(page.url).replace(obvious, "")),
    );
    if (page.number === openNumber) row.setAttribute("aria-current", "true");
    return row;
  }

  function refill() {
    const words = filter.value.toLowerCase().split(/\s+/);
    const matching = overview.pages.filter((page) => words.every((word) => haystacks[page.number].includes(word)));
    const pages = ORDERS[order.value](matching);
    list.replaceChildren(pages.length ? "" : element("p", "muted", "No pages."));
    appendRows(list, pages, drawRow);
    list.scrollTo(0, 0);
  }

  filter.addEventListener("input", refill);
  order.addEventListener("change", refill);
  refill();
  list.querySelector("button")?.click();
}

/** @param {Overview} overview @param {number} number */
async function openPage(overview, number) {
  openNumber = number;
  markCurrent(byId("pages"), undefined);
  /** @type {PageView[]} */
  const chunk = await unpack(`chunk-${Math.floor(number / overview.pages_per_chunk)}`);
  if (number !== openNumber) return;
  const [row, page] = [overview.pages[number], chunk[number % overview.pages_per_chunk]];
  byId("page-head").replaceChildren(
    element("h3", "clip", row.title || "Untitled"),
    link(row.url),
    element("p", "small muted", page.facts.join(" · ")),
  );
  byId("state").replaceChildren();
  drawGraph(page, (state) => showState(state, row));
}

/** @param {StateView} state @param {PageRow} page */
function showState(state, page) {
  const omitted = state.characters - [...state.text].length;
  byId("state").replaceChildren(
    element("b", "", `New in state ${state.index}`),
    element("p", "small muted", state.events.length ? `After ${state.events.join(" → ")}` : "As the page loaded"),
    state.url === page.url ? "" : link(state.url),
    element("p", "text", state.text),
    omitted > 0
      ? element("p", "small muted", `…and ${figure(omitted)} more characters; scrapy export has them all.`)
      : "",
  );
  byId("state").scrollTo(0, 0);
}
