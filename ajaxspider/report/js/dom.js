// Building blocks. Strings only ever become text nodes, so nothing that was crawled is parsed as markup.

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} tag @param {string} className @param {...(Node | string)} children */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** @param {string} tag @param {Record<string, string | number>} attributes */
function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.textContent = text;
  return made;
}

/** @param {string} className @param {() => void} action @param {...(Node | string)} children */
function button(className, action, ...children) {
  const made = element("button", className, ...children);
  made.addEventListener("click", action);
  return made;
}

/** @param {string} url */
function link(url) {
  if (!/^https?:\/\//i.test(url)) return element("span", "clip small muted", url);
  return Object.assign(element("a", "clip small", readable(url)), { href: url, target: "_blank", rel: "noreferrer" });
}

/** @param {string} url */
function readable(url) {
  try {
    return decodeURI(url);
  } catch {
    return url; // not UTF-8, as on GBK sites
  }
}

/** @param {Element} container @param {Element | undefined} chosen */
function markCurrent(container, chosen) {
  container.querySelector("[aria-current]")?.removeAttribute("aria-current");
  chosen?.setAttribute("aria-current", "true");
}

/**
 * Fill a container a hundred rows at a time.
 * @template T @param {Element} container @param {T[]} items @param {(item: T) => Element} draw
 */
function appendRows(container, items, draw, from = 0) {
  const to = from + 100;
  container.append(...items.slice(from, to).map(draw));
  if (to >= items.length) return;
  const showMore = () => {
    more.remove();
    appendRows(container, items, draw, to);
  };
  const more = button("more", showMore, `Show more (${figure(items.length - to)} left)`);
  container.append(more);
}

/** @param {number} value */
const figure = (value) => value.toLocaleString("en");

/** @param {number} value @param {string} noun */
const counted = (value, noun) => `${figure(value)} ${noun}${value === 1 ? "" : "s"}`;

/** The value that Python packed into a data element. @param {string} id @returns {Promise<any>} */
function unpack(id) {
  const text = atob(byId(id).textContent ?? "");
  const bytes = new Uint8Array(text.length).map((_, place) => text.charCodeAt(place));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}
