// Where a control stands: in which row, list, dialog, menu or widget.

import { isForWriting } from "./evidence.js";
import { shapeOf } from "./kinds.js";
import { dateOf } from "./labels.js";
import { BLOCK, INERT_TAGS, leadingText, textOf, twinOf } from "./twins.js";
import { shorten, styleOf } from "./natives.js";
import { withoutHash } from "./navigation.js";
/** @import { Twin } from "./twins.js" */

/** @typedef {{context: string | null, controls: Set<Twin>}} RecordInfo */

const LANDMARK =
  /^(header|footer|nav|aside)$|role="(banner|contentinfo|navigation|complementary|search)"|(class|id)="(site-|top-?|main-)?(header|navbar|topbar|footer|sidebar)[" ]/;
const RECORD_TAGS = /^(li|tr|article|dd)$/; // as in page/dom.py
const EDITABLE = 'textarea, [contenteditable=""], [contenteditable="true"]';
const DAYS_OF_A_MONTH = /10111213141516171819202122232425262728(?!29303132)/;

/** How an element begins. The rows of a layout share a class, but not this. @param {Twin} twin */
function buildOf(twin) {
  let build = "";
  let inner = twin.children.find((child) => typeof child !== "string");
  for (
    let levels = 0;
    inner && levels < 2;
    levels++, inner = inner.children.find((child) => typeof child !== "string")
  ) {
    if (levels === 0 || inner.display >= BLOCK || inner.tag === "table") build += ` ${shapeOf(inner, 1)}`;
  }
  return build;
}

/** @type {Map<Twin, boolean>} */
export const records = new Map();

/** Whether an element is one of several rows, cards or comments. @param {Twin} twin */
function isRecord(twin) {
  if (twin.record || RECORD_TAGS.test(twin.tag)) return true;
  let found = records.get(twin);
  if (found === undefined) records.set(twin, (found = hasSiblingAlike(twin)));
  return found;
}

/** @param {Twin} twin */
function hasSiblingAlike(twin) {
  const { previousElementSibling: before, nextElementSibling: after } = twin.element;
  return [before, after, before?.previousElementSibling, after?.nextElementSibling].some((sibling) => {
    const other = sibling && twinOf.get(sibling);
    return other?.tag === twin.tag && shapeOf(other, 1) === shapeOf(twin, 1) && buildOf(other) === buildOf(twin);
  });
}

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

/** Buttons in a column that stays in view are a table of their own. Their row is in the table before. @param {Twin} row */
function openingBeside({ element, tag }) {
  const own = tag === "tr" && element.closest("table");
  let around = own ? own.parentElement : null;
  for (let levels = 0; own && around && levels < 4; levels++, around = around.parentElement) {
    const whole = [...around.querySelectorAll("table")].find((it) => it !== own && it.rows.length === own.rows.length);
    const twin = whole && twinOf.get(whole.rows[/** @type {HTMLTableRowElement} */ (element).rowIndex]);
    if (twin) return openingOf(twin);
  }
  return "";
}

/** A branch of a tree is all controls, and its icon is known by the one name beside it. @param {Twin} record */
function captionOf(record) {
  const names = record.children.flatMap((child) =>
    typeof child === "string" || /^(ul|ol)$/.test(child.tag) ? [] : leadingText(child, 40, 12).value.trim() || [],
  );
  return names.length === 1 ? shorten(names[0], 40) : "";
}

/** The opening of the nearest record around a control that has one. @param {Twin} twin */
export function contextOf(twin, wordless = false) {
  let above = twin.parent;
  let caption = "";
  for (let levels = 0; above && above.tag !== "body" && levels < 8; levels++, above = above.parent) {
    if (!isRecord(above)) continue;
    const record = (above.record ??= { context: null, controls: new Set() });
    record.controls.add(twin);
    record.context ??= openingOf(above) || openingBeside(above);
    if (record.context) return caption + record.context;
    if (wordless && levels < 2) caption ||= captionOf(above);
  }
  return caption;
}

/** @type {Map<Twin, string>} */
export const places = new Map();

/** Where an element is, by its position among its siblings. @param {Twin} twin @returns {string} */
export function placeOf(twin) {
  if (!twin.parent) return window === window.top ? "" : withoutHash(location.href);
  let place = places.get(twin);
  if (place === undefined) places.set(twin, (place = `${placeOf(twin.parent)}/${twin.parent.children.indexOf(twin)}`));
  return place;
}

/** The place of the list that a control is an entry of. @param {Twin} twin */
export function groupOf(twin) {
  let entry = twin;
  while (entry.parent?.parent && entry.parent.element.childElementCount === 1 && entry.parent.tag !== "body")
    entry = entry.parent;
  if (!entry.parent || entry.parent.tag === "body") return placeOf(entry);
  return placeOf((holdsPageNumbers(entry.parent.element) && entry.parent.parent) || entry.parent);
}

/** A pager may keep its numbers in a box of their own, between "previous" and "next". @param {Element} box */
function holdsPageNumbers(box) {
  const ends = [box.previousElementSibling, box.nextElementSibling];
  if (ends[0]?.tagName !== ends[1]?.tagName || box.childElementCount > 20) return false;
  const isEnd = (/** @type {Element | null} */ end) =>
    end && end.tagName !== box.tagName && end.childElementCount < 3 && (end.textContent ?? "").trim().length < 20;
  return ends.every(isEnd) && /^[\s.…·•]*\d[\d\s.…·•]*$/.test(box.textContent ?? "");
}

/** @type {Map<Twin, boolean>} */
export const overlays = new Map();

/** @param {Twin | null} twin @returns {boolean} */
export function inOverlay(twin) {
  if (!twin || twin.tag === "body") return false;
  let inside = overlays.get(twin);
  if (inside === undefined) {
    const dialog = twin.tag === "dialog" || / role="(alert)?dialog"/.test(twin.attributes);
    overlays.set(twin, (inside = dialog || inOverlay(twin.parent) || styleOf(twin.element).position === "fixed"));
  }
  return inside;
}

/** Whether it is in the site's own header, menu or sidebar, and not in an article's or a comment's. @param {Twin} twin */
export function inLandmark(twin) {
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

/** A script draws it in place of the hidden field before it, in a form that is there to be written in. @param {Twin} box */
function standsInForField({ element, tag }) {
  const before = /^(div|span)$/.test(tag) && element.previousElementSibling;
  const field = before && twinOf.get(before);
  if (!field || !/unseen|folded|spoken/.test(field.view) || !/^(select|textarea)$/.test(field.tag)) return false;
  const { form } = /** @type {HTMLSelectElement} */ (field.element);
  return (
    !!form && isForWriting(form) && (field.tag === "select" || element.querySelector(`${EDITABLE}, iframe`) !== null)
  );
}

/** With only the chosen option of each select, since a picker's lists of minutes are long. @param {Twin} box */
function textAsChosen(box) {
  const { value, complete } = leadingText(box, 600, 300, ({ tag, element }) =>
    tag === "select" ? ` ${/** @type {HTMLSelectElement} */ (element).selectedOptions[0]?.text ?? ""} ` : null,
  );
  return complete ? value : null;
}

/** "calendar" for a box that holds little but a year and the days of a month, "editor" for one to write in. @param {Twin} box */
function widgetAt(box) {
  const { element, tag, attributes } = box;
  if (/ contenteditable="(true)?"/.test(attributes)) return "editor";
  if (standsInForField(box)) return "editor";
  const isToolbar = / (role|class)="[^"]*toolbar/i.test(attributes);
  // Some sites wrap the whole page in one form.
  const around = isToolbar
    ? (box.parent?.parent ?? box).element
    : tag === "form" && textOf(box, 600, 600) !== null
      ? element
      : null;
  if (around && around !== document.body && Element.prototype.querySelector.call(around, EDITABLE)) return "editor";
  const text = textOf(box, 600, 300) ?? textAsChosen(box);
  return text && /(19|20)\d\d/.test(text) && DAYS_OF_A_MONTH.test(text.replace(/\D/g, "")) ? "calendar" : "";
}

/** The value of Control.widget. @param {Twin} twin */
export function widgetOf(twin) {
  if (standsInForField(twin)) return "editor";
  let above = twin.parent;
  for (let levels = 0; above && above.tag !== "body" && levels < 8; levels++, above = above.parent) {
    let widget = widgets.get(above);
    if (widget === undefined) widgets.set(above, (widget = widgetAt(above)));
    if (widget) return widget;
  }
  return "";
}
