// Keeps Python's copy of the DOM up to date, at a cost that follows what changed. Shadow roots are flattened.

import { drawing } from "./drawing.js";
import { addressOf } from "./evidence.js";
import { shadowRoots, watching } from "./listeners.js";
import { attribute, firstChildOf, getAttributeNames, listen, nextSiblingOf, nodeTypeOf, parentNodeOf, styleOf, tagOf } from "./natives.js";
import { awaitInserted } from "./requests.js";
import { withdraw } from "./search.js";
import { hasLoaded } from "./settle.js";
import { stir, work } from "./work.js";
/** @import { RecordInfo } from "./surroundings.js" */
/** @import { Evidence } from "./evidence.js" */

/**
 * @typedef {object} Twin
 * @property {number} id
 * @property {Element} element
 * @property {string} tag
 * @property {Twin | null} parent
 * @property {(Twin | string)[]} children
 * @property {string} attributes as HTML
 * @property {number} display
 * @property {boolean} [ambient] the background has changed it before
 * @property {Evidence} [evidence]
 * @property {Map<string, string>} [offered] its controls as last reported, by event
 * @property {RecordInfo} [record]
 */

const BY_TAG = 0;
const INLINE = 1;
export const BLOCK = 2;
const SPACED = 3;
const PREFORMATTED = 4;
const LONG_LIST = 100; // children, which are not looked at again when more are added after them
export const INERT_TAGS = /^(script|style|template|noscript|head|meta|link|title|path|g|defs|use|br)$/;
const TEXT_FIELDS = /^(text|number|date|datetime-local|time|month|email|tel|url)$/;
const NEUTRAL_TAGS = /^(div|span|a|label|li|p|time|.*-.*)$/;

/** @type {WeakMap<Node, Twin>} */
export const twinOf = new WeakMap();
/** @type {Map<number, Twin>} */
export const twins = new Map();
/** @type {Map<Twin, boolean>} whose children changed, and whether only in the background */
export const reshaped = new Map();
/** @type {Map<Twin, boolean>} whose attributes or listeners changed */
export const restyled = new Map();
/** @type {Map<Twin, Node>} of the reshaped, those that only grew at their end, with the first node added */
const grown = new Map();
/** @type {Set<Twin>} inputs and text areas that hold text */
const fields = new Set();
/** @type {Twin | null} */
export let rootTwin = null;
let nextId = 0;
let maxNodes = Infinity;
export let mutations = 0;
export let hasPasswordField = false;

export const observer = new MutationObserver(noteMutations);
const OBSERVED = { childList: true, subtree: true, characterData: true, attributes: true };

/** @param {number} firstId @param {number} limit of elements */
export function startMirror(firstId, limit) {
  nextId ||= firstId;
  maxNodes = limit;
}

/** Whether Python knows of this document. */
export const isMirrored = () => nextId !== 0;

/** @type {Document | null} */
let watched = null;

/** A frame's first real document takes over the window of its blank one, and this agent with it. */
export function watchDocument() {
  if (watched === document) return;
  watched = document;
  observer.observe(document, OBSERVED);
  listen(document, "readystatechange", () => {
    hasLoaded();
    stir();
  });
}

export function takeMutations() {
  noteMutations(observer.takeRecords());
}

/** @param {MutationRecord[]} records */
function noteMutations(records) {
  if (!records.length) return;
  for (const record of records) {
    if (record.type === "childList") work.size += record.addedNodes.length - record.removedNodes.length;
    if (document.readyState !== "loading") record.addedNodes.forEach(awaitInserted);
    if (!rootTwin) continue;
    if (record.type === "attributes") touch(record.target, restyled);
    else if (record.type === "characterData") touch(parentNodeOf(record.target), reshaped);
    else touch(record.target, reshaped, record.nextSibling || record.removedNodes.length ? undefined : record.addedNodes[0]);
  }
  if (work.background) return work.wake?.();
  mutations++;
  drawing.frameNeeded ||= watching.visibility || watching.size;
  stir();
}

/** @param {any} node @param {Map<Twin, boolean>} changed @param {Node} [appended] */
export function touch(node, changed, appended) {
  const twin = node && twinOf.get(node instanceof ShadowRoot ? node.host : node);
  if (!twin) return;
  const isFirst = !changed.has(twin);
  changed.set(twin, work.background && changed.get(twin) !== false);
  if (changed !== reshaped) return;
  if (!appended || shadowOf(twin.element) || /^(slot|iframe)$/.test(twin.tag)) grown.delete(twin);
  else if (isFirst) grown.set(twin, appended);
  twin.ambient ||= work.background;
  for (const slot of shadowOf(twin.element)?.querySelectorAll("slot") ?? []) touch(slot, reshaped);
}

/** @param {Element} element */
export function shadowOf(element) {
  return shadowRoots.get(element) ?? element.shadowRoot;
}

/** The nodes shown inside an element. @param {Twin} twin @returns {Node[]} */
function shownNodes({ element, tag }) {
  if (tag === "iframe") return [];
  const assigned = tag === "slot" ? /** @type {HTMLSlotElement} */ (element).assignedNodes?.() : null;
  if (assigned?.length) return assigned;
  const shadow = shadowOf(element);
  if (shadow) observer.observe(shadow, OBSERVED);
  return siblingsFrom(firstChildOf(shadow ?? element));
}

/** @param {Node | null} first */
function siblingsFrom(first) {
  const nodes = [];
  for (let node = first; node; node = nextSiblingOf(node)) nodes.push(node);
  return nodes;
}

/** @param {Twin} twin */
function attributesOf({ element, tag }) {
  let html = "";
  for (const name of getAttributeNames.call(element)) {
    let value = attribute(element, name) ?? "";
    // Only the browser knows this frame's base and this document's encoding of queries.
    if (name === "href" && tag === "a" && (window !== window.top || /[^ -~]/.test(value))) value = addressOf(element);
    if (name === "http-equiv" && /refresh/i.test(value)) continue; // or Scrapy would follow it again
    if (/["&]/.test(value)) value = value.replace(/&/g, "&amp;").replace(/"/g, "&quot;");
    if (!/["'<>=]/.test(name)) html += ` ${name}="${value}"`;
  }
  return html;
}

/** @param {Twin} twin */
function displayOf({ element, tag }) {
  if (!NEUTRAL_TAGS.test(tag)) return BY_TAG;
  const style = styleOf(element);
  const display = style.display;
  if (!display || display === "none" || display === "contents") return BY_TAG;
  if (display === "inline") return INLINE;
  if (display.startsWith("inline")) return tag === "div" || tag === "li" ? SPACED : INLINE;
  return /^pre(-wrap|-line)?$/.test(style.whiteSpace) ? PREFORMATTED : BLOCK;
}

/** @param {(Twin | string)[]} children */
const referencesTo = (children) => children.map((child) => (typeof child === "string" ? child : child.id));

/** @typedef {{nodes: any[], edits: any[], root: number | null, built: Twin[]}} Patch */

/** The text of a field that only displays a value, as in text.py. Null for any other element. @param {Twin} twin */
function shownValue({ element, tag }) {
  const field = /** @type {HTMLInputElement} */ (element);
  const isText = tag === "textarea" || (tag === "input" && TEXT_FIELDS.test(field.type));
  return isText && (field.readOnly || field.disabled) ? field.value : null;
}

/** A script that sets a field's value causes no mutation, so each is looked at again. */
function noticeValues() {
  for (const twin of fields) {
    const value = shownValue(twin);
    if (value !== null && value !== (twin.children[0] ?? "")) touch(twin.element, reshaped);
  }
}

/** @param {Twin} twin @param {Patch} patch @returns {(Twin | string)[]} */
function currentChildren(twin, patch, nodes = shownNodes(twin)) {
  const value = fields.has(twin) ? shownValue(twin) : null;
  if (value !== null) return value ? [value] : [];
  const children = [];
  for (const node of nodes) {
    const known = twinOf.get(node);
    if (known && known.parent === twin) children.push(known);
    else if (nodeTypeOf(node) === 3 || nodeTypeOf(node) === 4) children.push(/** @type {Text} */ (node).data);
    else if (nodeTypeOf(node) === 1 && twins.size < maxNodes) children.push(build(/** @type {Element} */ (node), twin, patch));
  }
  return children;
}

/** @param {Element} element @param {Twin | null} parent @param {Patch} patch */
function build(element, parent, patch) {
  /** @type {Twin} */
  const twin = { id: ++nextId, element, tag: tagOf(element), parent, children: [], attributes: "", display: BY_TAG };
  twin.attributes = attributesOf(twin);
  twin.display = displayOf(twin);
  hasPasswordField ||= twin.tag === "input" && twin.attributes.includes(' type="password"');
  if (twin.tag === "textarea" || (twin.tag === "input" && TEXT_FIELDS.test(/** @type {any} */ (element).type))) fields.add(twin);
  twinOf.set(element, twin);
  twins.set(twin.id, twin);
  patch.built.push(twin);
  twin.children = currentChildren(twin, patch);
  patch.nodes.push([twin.id, twin.tag, twin.attributes, twin.display, referencesTo(twin.children)]);
  return twin;
}

/** @param {Twin} twin */
function forget(twin) {
  twins.delete(twin.id);
  fields.delete(twin);
  if (twinOf.get(twin.element) === twin) twinOf.delete(twin.element);
  withdraw(twin);
  for (const child of twin.children) if (typeof child !== "string") forget(child);
}

/** Describe the change to one element's children as a splice. @param {Twin} twin @param {Patch} patch */
function splice(twin, patch) {
  const before = twin.children;
  const appended = grown.get(twin);
  if (appended && twin.children.length > LONG_LIST && parentNodeOf(appended) === twin.element && !twinOf.has(appended)) {
    const added = currentChildren(twin, patch, siblingsFrom(appended));
    twin.children = before.concat(added);
    return added.length ? [before.length, before.length, referencesTo(added)] : null;
  }
  const after = (twin.children = currentChildren(twin, patch));
  let start = 0;
  let tail = 0;
  const shorter = Math.min(before.length, after.length);
  while (start < shorter && before[start] === after[start]) start++;
  while (tail < shorter - start && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  const inserted = after.slice(start, after.length - tail);
  const removed = before.slice(start, before.length - tail);
  const kept = new Set(inserted);
  for (const child of removed) if (typeof child !== "string" && !kept.has(child)) forget(child);
  return removed.length || inserted.length ? [start, before.length - tail, referencesTo(inserted)] : null;
}

/** What changed since the last patch. `restyled` and `reshaped` are left for the search for controls. */
export function makePatch() {
  takeMutations();
  noticeValues();
  /** @type {Patch} */
  const patch = { nodes: [], edits: [], root: null, built: [] };
  if (document.documentElement && rootTwin?.element !== document.documentElement) {
    if (rootTwin) forget(rootTwin);
    rootTwin = build(document.documentElement, null, patch);
    patch.root = rootTwin.id;
  }
  for (const [twin, background] of reshaped) {
    const change = twins.has(twin.id) && twin.element.isConnected && splice(twin, patch);
    if (change) patch.edits.push([twin.id, twin.attributes, ...change, background, !!twin.ambient]);
    else reshaped.delete(twin);
  }
  grown.clear();
  for (const twin of restyled.keys()) {
    const attributes = twins.has(twin.id) ? attributesOf(twin) : twin.attributes;
    if (attributes !== twin.attributes) patch.edits.push([twin.id, (twin.attributes = attributes), 0, 0, [], true, false]);
  }
  return patch;
}
