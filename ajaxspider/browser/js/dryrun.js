// Sees what the page does with a stand-in for an answer. dry_run.py sends it, and loads the page again afterwards.

import { apply, encode, nativeThen, wrap } from "./natives.js";
import { makeField } from "./standins.js";
/** @import { StandIn } from "./standins.js" */

// dry_run.py writes these too. An answer has its mark in Content-Language, which any origin may read.
const MARK = "zqxdry";
const MARKED_FIELD = /(zqxdry\d+)(?:n(\d+)z)?/gi;
const NOTICES = "header, nav, [role=banner], [role=navigation], [role=status], [role=alert]";
const MAX_LOST_TEXTS = 2; // a button that adds rows may go, or change its label

const { parse: parseJson } = JSON;
const { getResponseHeader } = XMLHttpRequest.prototype;
/** @type {Map<string, StandIn>} */
const standIns = new Map();
/** @type {{texts: Set<string>, byParent: WeakMap<Element, string>, stored: Map<string, string | null>} | null} */
let beforeDryRun = null;

/** @param {Node} root @returns {Generator<[Element, string]>} each text with the element that holds it */
function* textsIn(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const text = node.nodeValue?.trim();
    const parent = node.parentElement ?? /** @type {ShadowRoot} */ (node.parentNode).host;
    if (node instanceof Element && node.shadowRoot) yield* textsIn(node.shadowRoot);
    else if (text && !/^(script|style|noscript)$/.test(parent.localName)) yield [parent, text];
  }
}

/** Other tabs share the page's cookies and storage, so nothing that it makes of a stand-in may stay there. */
function protectStorage() {
  for (const method of ["setItem", "removeItem", "clear"]) wrap(window.Storage?.prototype, method, () => {});
  for (const method of ["put", "add", "delete", "clear"]) {
    wrap(window.IDBObjectStore?.prototype, method, (_original, store) => store.count());
  }
  const cookies = document.cookie;
  Reflect.defineProperty(document, "cookie", { get: () => cookies, set() {} });
  return new Map(Object.keys(localStorage).map((key) => [key, localStorage.getItem(key)]));
}

/** A script may also store a value by assigning to it. @param {Map<string, string | null>} stored */
function restoreStorage(stored) {
  for (const key of Object.keys(localStorage)) {
    if (!localStorage.getItem(key)?.includes(MARK)) continue;
    if (stored.has(key)) localStorage[key] = stored.get(key);
    else delete localStorage[key];
  }
}

/** Call this before the page gets a stand-in. */
export function beginDryRun() {
  if (beforeDryRun) return;
  beforeDryRun = { texts: new Set(), byParent: new WeakMap(), stored: new Map() };
  for (const [parent, text] of textsIn(document.body ?? document)) {
    beforeDryRun.texts.add(text);
    beforeDryRun.byParent.set(parent, text);
  }
  try {
    beforeDryRun.stored = protectStorage();
  } catch {
    // A sandboxed page has none.
  }
}

/** @param {string | null} mark */
function takeBody(mark) {
  if (!mark?.startsWith(MARK)) return undefined;
  beginDryRun(); // Python cannot reach a page that waits for a synchronous request
  const standIn = standIns.get(mark) ?? { mark, statuses: {}, fields: [], objects: [] };
  standIns.set(mark, standIn);
  return standIn;
}

/** The body is {"mark": statuses}. @param {any} value */
function withStandIn(value) {
  const [mark] = Object.keys(value);
  const standIn = takeBody(mark);
  return standIn ? makeField(Object.assign(standIn, { statuses: value[mark] })) : value;
}

wrap(JSON, "parse", (original, self, args) =>
  typeof args[0] === "string" && args[0].startsWith(`{"${MARK}`)
    ? withStandIn(parseJson(args[0]))
    : apply(original, self, args),
);

const headersOf = Object.getOwnPropertyDescriptor(Response.prototype, "headers")?.get;
const markOf = (/** @type {Response} */ response) => headersOf?.call(response).get("content-language");
wrap(Response.prototype, "json", (original, response, args) => {
  const parsed = apply(original, response, args);
  return takeBody(markOf(response)) ? nativeThen.call(parsed, withStandIn) : parsed;
});
for (const method of ["text", "arrayBuffer", "blob", "bytes", "formData"]) {
  wrap(Response.prototype, method, (original, response, args) => {
    takeBody(markOf(response));
    return apply(original, response, args);
  });
}

/** @param {object} prototype @param {string} name @param {(self: any, value: any) => any} seen */
function watchGetter(prototype, name, seen) {
  const property = Object.getOwnPropertyDescriptor(prototype, name);
  wrap(property, "get", (original, self, args) => seen(self, apply(original, self, args)));
  if (property) Reflect.defineProperty(prototype, name, property);
}

// A page that looks at the headers may be waiting for another format, and leave this body unread for that reason.
for (const name of ["body", "headers"]) {
  watchGetter(Response.prototype, name, (response, value) => {
    takeBody(markOf(response));
    return value;
  });
}
for (const name of ["response", "responseText", "responseXML"]) {
  watchGetter(XMLHttpRequest.prototype, name, (request, value) => {
    const standIn = request.readyState === 4 && takeBody(getResponseHeader.call(request, "content-language"));
    return standIn && value && request.responseType === "json" ? withStandIn(value) : value;
  });
}

const withoutFigures = (/** @type {string} */ text) => text.replace(MARKED_FIELD, "#").replace(/\d[\d.,]*/g, "#");

/** Whether it is in a row that follows two like it, which the page had before. @param {Element} element */
function continuesList(element) {
  for (let /** @type {Element | null} */ row = element; row; row = row.parentElement) {
    const last = row.previousElementSibling;
    const isOldRow = (/** @type {Element | null | undefined} */ other) =>
      other?.localName === row?.localName && !!other && beforeDryRun?.texts.has(textsIn(other).next().value?.[1]);
    if (isOldRow(last) && isOldRow(last?.previousElementSibling)) return true;
    if (beforeDryRun?.texts.has(textsIn(row.parentElement ?? row).next().value?.[1])) break;
  }
  return false;
}

/** What has become of each stand-in whose body was taken, in the shape of dry_run.py's Findings. */
export function dryRunFindings() {
  const { texts, byParent, stored } = beforeDryRun ?? { texts: new Set(), byParent: new WeakMap(), stored: new Map() };
  const now = [...textsIn(document.body ?? document)];
  const present = new Set(now.map(([, text]) => text));
  const hasKeptText = [...texts].filter((text) => !present.has(text)).length <= MAX_LOST_TEXTS;
  const counts = new Set([...texts].filter((text) => !present.has(text)).map(withoutFigures));
  const shown = now.flatMap(([parent, text]) =>
    [...text.matchAll(MARKED_FIELD)].map(([, mark, index]) => {
      const field = standIns.get(mark.toLowerCase())?.fields[Number(index)];
      const shape = withoutFigures(text);
      return {
        mark: mark.toLowerCase(),
        name: field?.name ?? "",
        in_list: !!field?.inList,
        is_note: !!parent.closest(NOTICES) || counts.has(shape) || withoutFigures(byParent.get(parent) ?? "") === shape,
        continues_list: !!field?.inList && hasKeptText && continuesList(parent),
      };
    }),
  );
  const answers = [...standIns.values()].map(({ mark, fields, objects }) => ({
    mark,
    is_parsed: fields.length > 0,
    fetched: [...new Set(fields.map((field) => field.name))],
    used: [...new Set(fields.filter((field) => field.isUsed).map((field) => field.name))],
    is_kept: objects.some((object) => object.deref()),
  }));
  try {
    restoreStorage(stored);
  } catch {
    // A sandboxed page has none.
  }
  const added = [...present].filter((text) => !texts.has(text)).map(withoutFigures);
  return encode({ answers, shown, added: added.slice(0, 50), characters_before: [...texts].join("").length });
}
