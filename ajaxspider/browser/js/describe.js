// Describes a control so that Python can recognise it again, guess what it does, and learn by its kind.

import { addressOf, formKind, isSortingHeader, leadingText, leadsAway, textOf } from "./evidence.js";
import { BLOCK, INERT_TAGS, twinOf } from "./mirror.js";
import { attribute, getAttributeNames, parentNodeOf, shorten, styleOf } from "./natives.js";
import { withoutHash } from "./navigation.js";
import { annotationOf, matchingRules } from "./rules.js";
/** @import { Twin } from "./mirror.js" */

/** @typedef {{context: string | null, controls: Set<Twin>}} RecordInfo */

const STATE_CLASS = /(^|[-_])(is-.*|active|cur|current|selected|open|opened|closed|on|off|show|shown|hover|focus|focused|visible|enabled?|expanded|collapsed|checked|odd|even|first|last|loading)$|\d/i;
const LANDMARK = /^(header|footer|nav|aside)$|role="(banner|contentinfo|navigation|complementary|search)"|(class|id)="(site-|top-?|main-)?(header|navbar|topbar|footer|sidebar)[" ]/;
const RECORD_TAGS = /^(li|tr|article|dd)$/; // as in page/dom.py
const EDITABLE = 'textarea, [contenteditable=""], [contenteditable="true"]';
const DAYS_OF_A_MONTH = /10111213141516171819202122232425262728(?!29303132)/;

const MANY_SIBLINGS = 10;

/** Whether its id is only the name of one row among many alike. @param {Element} element */
function isOneOfMany(element) {
  const neighbour = element.previousElementSibling ?? element.nextElementSibling;
  const look = attribute(element, "class");
  return !!look && !!neighbour && attribute(neighbour, "class") === look && (element.parentElement?.childElementCount ?? 0) >= MANY_SIBLINGS;
}

/** Its tag, and whatever else tells it from its neighbours without changing with its state. @param {Twin} twin */
function shapeOf({ element, tag }, classes = 4) {
  if (tag === "body" || tag === "html") return tag; // their classes tell the page, the theme, or that a dialog is open
  const id = attribute(element, "id");
  const names = (attribute(element, "class") ?? "").split(/\s+/).filter((name) => name && !STATE_CLASS.test(name));
  const plain = (/** @type {string} */ name) => /^[a-z_][\w-]*$/i.test(name);
  return tag + (id && plain(id) && !/\d/.test(id) && !isOneOfMany(element) ? `#${id}` : "") + ["", ...names.filter(plain).slice(0, classes)].join(".");
}

/** A control's kind, and a CSS selector for all of that kind, which cannot leave a shadow root. @param {Twin} twin */
function kindOf(twin) {
  let kind = shapeOf(twin);
  let selector = kind;
  for (let levels = 0, below = twin; below.parent && below.parent.tag !== "html" && levels < 2; levels++, below = below.parent) {
    const unbroken = selector === kind && parentNodeOf(below.element) === below.parent.element;
    kind = `${shapeOf(below.parent, 1)} > ${kind}`;
    if (unbroken) selector = kind;
  }
  // A pager inside a page of another is built alike, and does not behave alike.
  let depth = 0;
  for (let above = twin.parent; above; above = above.parent) depth++;
  return { kind: `${kind} @${depth}`, selector };
}

/** How an element begins. The rows of a layout share a class, but not this. @param {Twin} twin */
function buildOf(twin) {
  let build = "";
  let inner = twin.children.find((child) => typeof child !== "string");
  for (let levels = 0; inner && levels < 2; levels++, inner = inner.children.find((child) => typeof child !== "string")) {
    if (levels === 0 || inner.display >= BLOCK || inner.tag === "table") build += ` ${shapeOf(inner, 1)}`;
  }
  return build;
}

/** Whether an element is one of several rows, cards or comments. @param {Twin} twin */
function isRecord(twin) {
  if (twin.record || RECORD_TAGS.test(twin.tag)) return true;
  const shape = shapeOf(twin, 1);
  const build = buildOf(twin);
  const { previousElementSibling: before, nextElementSibling: after } = twin.element;
  return [before, after, before?.previousElementSibling, after?.nextElementSibling].some((sibling) => {
    const other = sibling && twinOf.get(sibling);
    return other && other.tag === twin.tag && shapeOf(other, 1) === shape && buildOf(other) === build;
  });
}

/** The date of a "2 minutes ago", which stays the same while the page is open. @param {Twin} twin */
const dateOf = ({ attributes }) => / datetime="([^"]{1,10})/.exec(attributes)?.[1] ?? null;

/** A control is still the same one when its time has moved on, or its menu has opened. @param {Twin} part */
const steadyText = (part) => (/ role="(menu|listbox)"| class="([^"]* )?(dropdown-)?menu[" ]/.test(part.attributes) ? "" : dateOf(part));

/** The first words of a record, less its controls and the lists that may grow inside it. @param {Twin} record */
function openingOf(record) {
  /** @type {string[]} */
  const pieces = [];
  let budget = 100;
  /** @param {Twin} parent @returns {boolean} */
  const visit = (parent) =>
    parent.children.every((child) => {
      if (typeof child === "string") return !child.trim() || pieces.push(shorten(child, 40)) < 5;
      const date = dateOf(child);
      if (date) return pieces.push(date) < 5;
      if (pieces.length && /^(ul|ol)$/.test(child.tag)) return false;
      const label = child.tag === "select" || (child.evidence?.strong && textOf(child, 20, 6) !== null);
      return --budget > 0 && (label || INERT_TAGS.test(child.tag) || visit(child));
    });
  visit(record);
  return pieces.join(" ");
}

/** A branch of a tree is all controls, and its icon is known by the one name beside it. @param {Twin} record */
function captionOf(record) {
  const names = record.children.flatMap((child) =>
    typeof child === "string" || /^(ul|ol)$/.test(child.tag) ? [] : leadingText(child, 40, 12).value.trim() || [],
  );
  return names.length === 1 ? shorten(names[0], 40) : "";
}

/** The opening of the nearest record around a control that has one. @param {Twin} twin */
function contextOf(twin, wordless = false) {
  let above = twin.parent;
  let caption = "";
  for (let levels = 0; above && above.tag !== "body" && levels < 8; levels++, above = above.parent) {
    if (!isRecord(above)) continue;
    const record = (above.record ??= { context: null, controls: new Set() });
    record.controls.add(twin);
    record.context ??= openingOf(above);
    if (record.context) return caption + record.context;
    if (wordless && levels < 2) caption ||= captionOf(above);
  }
  return caption;
}

/** @type {Map<Twin, string>} */
export const places = new Map();

/** Where an element is, by its position among its siblings. @param {Twin} twin @returns {string} */
function placeOf(twin) {
  if (!twin.parent) return window === window.top ? "" : withoutHash(location.href);
  let place = places.get(twin);
  if (place === undefined) places.set(twin, (place = `${placeOf(twin.parent)}/${twin.parent.children.indexOf(twin)}`));
  return place;
}

/** The place of the list that a control is an entry of. @param {Twin} twin */
function groupOf(twin) {
  let entry = twin;
  while (entry.parent?.parent && entry.parent.element.childElementCount === 1 && entry.parent.tag !== "body") entry = entry.parent;
  return placeOf(entry.parent?.tag === "body" || !entry.parent ? entry : entry.parent);
}

/** @type {Map<Twin, boolean>} */
export const overlays = new Map();

/** @param {Twin | null} twin @returns {boolean} */
function inOverlay(twin) {
  if (!twin || twin.tag === "body") return false;
  let inside = overlays.get(twin);
  if (inside === undefined) {
    const dialog = twin.tag === "dialog" || / role="(alert)?dialog"/.test(twin.attributes);
    overlays.set(twin, (inside = dialog || inOverlay(twin.parent) || styleOf(twin.element).position === "fixed"));
  }
  return inside;
}

/** Whether it is in the site's own header, menu or sidebar, and not in an article's or a comment's. @param {Twin} twin */
function inLandmark(twin) {
  let found = false;
  for (let /** @type {Twin | null} */ above = twin; above && above.tag !== "body"; above = above.parent) {
    if (above.tag === "main" || above.attributes.includes(' role="main"')) return false;
    // A fold's own heading is often called "header".
    if (LANDMARK.test(above.tag) || (above !== twin && LANDMARK.test(above.attributes))) found = true;
    else if (above.tag === "section" || RECORD_TAGS.test(above.tag) || above.record?.context) found = false;
  }
  return found;
}

/** @type {Map<Twin, string>} */
export const widgets = new Map();

/** "calendar" for a box that holds little but a year and the days of a month, "editor" for one to write in. @param {Twin} box */
function widgetAt(box) {
  const { element, tag, attributes } = box;
  if (/ contenteditable="(true)?"/.test(attributes)) return "editor";
  const isToolbar = / (role|class)="[^"]*toolbar/i.test(attributes);
  // Some sites wrap the whole page in one form.
  const around = isToolbar ? (box.parent?.parent ?? box).element : tag === "form" && textOf(box, 600, 600) !== null ? element : null;
  if (around && around !== document.body && Element.prototype.querySelector.call(around, EDITABLE)) return "editor";
  const text = textOf(box, 600, 300);
  return text && /(19|20)\d\d/.test(text) && DAYS_OF_A_MONTH.test(text.replace(/\D/g, "")) ? "calendar" : "";
}

/** The value of Control.widget. @param {Twin} twin */
function widgetOf(twin) {
  let above = twin.parent;
  for (let levels = 0; above && above.tag !== "body" && levels < 8; levels++, above = above.parent) {
    let widget = widgets.get(above);
    if (widget === undefined) widgets.set(above, (widget = widgetAt(above)));
    if (widget) return widget;
  }
  return "";
}

/** The outermost small control around an element. @param {Twin} twin */
function wholeOf(twin) {
  let whole = null;
  for (let above = twin.parent; above && above.tag !== "body" && textOf(above, 20, 8) !== null; above = above.parent) {
    if (above.evidence?.strong) whole = above;
  }
  return whole;
}

/** @param {Twin} twin */
const isWordless = (twin) => !twin.evidence?.strong && textOf(twin, 200, 8)?.trim() === "";

/** The element, its icons, and the small control that it is a part of. @param {Twin} twin */
export function partsOf(twin) {
  const parts = [twin];
  for (const part of parts) {
    for (const child of part.children.slice(0, 4)) {
      if (typeof child !== "string" && parts.length < 5 && (part.evidence?.lining === child || isWordless(child))) parts.push(child);
    }
  }
  if (twin.parent && wraps(twin.parent, twin)) parts.push(twin.parent);
  return parts;
}

/** Whether an element is no more than a control's frame, perhaps with a count. @param {Twin} parent @param {Twin} twin */
function wraps(parent, twin) {
  const text = parent.tag === "body" ? null : textOf(parent, 20, 4);
  if (text === null || parent.evidence?.strong) return text !== null;
  const others = parent.children.filter((child) => typeof child !== "string" && child !== twin);
  return /^[\s\d(),.]*$/.test(text) ? !others.some((other) => /** @type {Twin} */ (other).evidence?.strong) : !others.length;
}

/** The names of the pictures that stand in for a label: zan.gif. @param {Twin[]} parts */
function pictureNames(parts) {
  const addresses = parts.map(({ element, tag }) => (/^(img|input)$/.test(tag) ? attribute(element, "src") : styleOf(element).backgroundImage));
  return addresses.map((address) => /([\w-]+)\.(gif|png|svg|jpe?g|webp)\b/.exec(address?.slice(0, 300) ?? "")?.[1] ?? "").join(" ");
}

/** @param {Twin[]} parts @param {RegExp} wanted */
export function attributeValues(parts, wanted) {
  const values = [];
  for (const { element, tag } of parts) {
    for (const name of getAttributeNames.call(element)) {
      const value = attribute(element, name) ?? "";
      if (!wanted.test(name) || (name === "value" && tag !== "input") || /^data-v-/.test(name)) continue;
      if (name === "href" && tag !== "use" && !/^javascript:/i.test(value)) continue;
      values.push(/^(data-|(href)?lang$|.*-(post|put|patch|delete)$)/.test(name) ? `${name} ${value.slice(0, 40)}` : value.slice(0, 120));
    }
  }
  return shorten([...new Set(values)].join(" "), 400);
}

export const NAMING = /^(aria-label|title|alt|value)$/;
export const HINTING = /^(id|class|rel|name|(href)?lang|(xlink:)?href|data-.*|on\w+|aria-sort|.*-(on|click|event|post|put|patch|delete))$/;

/** A list of 10, 20, 50 is a choice of page sizes. @param {HTMLSelectElement | null} select */
function listsSizes(select) {
  if (!select || select.options.length > 10) return false;
  const texts = [...select.options].map((option) => option.text).filter((text) => /\d/.test(text));
  const sizes = texts.map((text) => Number(/^\s*(\d{1,4})\s*(条|條|行|rows|items|entries)?\s*$/.exec(text)?.[1]));
  return sizes.length > 1 && sizes[0] <= 50 && [5, 6].some((step) => sizes.every((size) => size % step === 0));
}

/** @param {Twin} twin */
function sorts(twin) {
  let /** @type {Twin | null} */ at = twin;
  for (let levels = 0; at && levels < 5; levels++, at = at.parent) if (isSortingHeader(at)) return true;
  return false;
}

/** @param {Twin} twin @param {string} event */
function ariaOf(twin, event) {
  const { element, tag, attributes } = twin;
  if (event === "select" ? listsSizes(element.closest("select")) : sorts(twin)) return "arranger";
  if (event === "select" || / (role|type)="(tab|radio|option|menuitemradio)"/.test(attributes)) return "tab";
  if (/ aria-pressed=| (role|type)="(checkbox|switch)"/.test(attributes)) return "toggle";
  if ((attribute(element, "aria-haspopup") ?? "false") !== "false" || (tag === "input" && / role="(combo|list)box"/.test(attributes))) return "popup";
  return tag === "summary" || attributes.includes(" aria-expanded=") ? "expander" : "";
}

/** @param {Twin[]} parts @param {string} label */
export function hintsOf(parts, label) {
  return attributeValues(parts, HINTING) + (/\p{L}/u.test(label) ? "" : ` ${pictureNames(parts)}`.trimEnd());
}

/** @param {Twin} twin */
export function labelOf(twin) {
  const field = twin.tag === "input" ? /** @type {HTMLInputElement} */ (twin.element) : null;
  return shorten(field ? (field.labels?.[0]?.textContent ?? "") : (dateOf(twin) ?? leadingText(twin, 120, 40, steadyText).value), 120);
}

/** @type {WeakMap<Twin, {label: string, kind: string, selector: string}>} what each was when it first had its label */
const firstLooks = new WeakMap();

/** The fields of control.py's Control. @param {Twin} twin @param {string} event @param {boolean} weak */
export function describe(twin, event, weak) {
  const element = /** @type {any} */ (twin.element);
  const label = event === "scroll" || twin.tag === "html" ? "" : labelOf(twin);
  // Classes come and go with a control's state, so it keeps the kind that it had first.
  let first = firstLooks.get(twin);
  if (!first || (first.label !== label && event !== "scroll")) firstLooks.set(twin, (first = { label, ...kindOf(twin) }));
  const { kind, selector } = first;
  const basics = { node: twin.id, event, kind, selector, marked: annotationOf(twin) !== null, rules: matchingRules(twin) };
  const overlay = inOverlay(twin);
  if (event === "scroll") return { ...basics, overlay, context: contextOf(twin), group: placeOf(twin), landmark: inLandmark(twin) };
  if (twin.tag === "html") return basics;
  const parts = twin.tag === "option" && twin.parent ? [twin.parent] : partsOf(twin);
  // Two selects side by side look like two rows.
  const context = twin.tag === "option" ? contextOf(twinOf.get(element.closest("select")) ?? twin) : contextOf(twin, !/[\p{L}\d]/u.test(label));
  return {
    ...basics,
    label,
    name: attributeValues(parts, NAMING),
    hints: hintsOf(parts, label),
    aria: ariaOf(twin, event),
    href: leadsAway(twin) ? addressOf(element) : "",
    form: /^(submit|image)$/.test(element.type) ? formKind(element.form) : "",
    context,
    group: (context || groupOf(twin)) + (event === "select" ? placeOf(parts[0]) : ""),
    weak,
    overlay,
    landmark: inLandmark(twin),
    widget: widgetOf(twin),
    within: wholeOf(twin)?.id ?? 0,
    choice: event === "select" || / (role|type)="(radio|option|menuitemradio)"/.test(twin.attributes),
  };
}
