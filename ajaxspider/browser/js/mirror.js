// Keeps Python's copy of the DOM up to date, at a cost that follows what changed. Shadow roots are flattened.

import { backdrops } from "./camouflage.js";
import { addressOf } from "./evidence.js";
import { generatedText, readGenerators } from "./generated.js";
import { takeMutations, watchChanges } from "./mutations.js";
import {
  attribute,
  firstChildOf,
  getAttributeNames,
  nextSiblingOf,
  nodeTypeOf,
  parentNodeOf,
  styleOf,
  tagOf,
} from "./natives.js";
import { withdraw } from "./search.js";
import {
  BLOCK,
  BY_TAG,
  grown,
  INLINE,
  PREFORMATTED,
  reshaped,
  restyled,
  rootTwin,
  setRootTwin,
  shadowOf,
  SPACED,
  touch,
  twinOf,
  twins,
} from "./twins.js";
import { viewOf } from "./view.js";
/** @import { Twin } from "./twins.js" */

const LONG_LIST = 100; // children, which are not looked at again when more are added after them
const RESTYLED_INSIDE = 500; // elements
const TEXT_FIELDS = /^(text|number|date|datetime-local|time|month|email|tel|url)$/;
const NEUTRAL_TAGS = /^(div|span|a|label|li|p|time|.*-.*)$/;
// A full browser writes one into a frame that did not load. Its words are not the site's.
const IS_ERROR_PAGE = location.protocol === "chrome-error:";

/** @type {Set<Twin>} inputs and text areas that hold text */
const fields = new Set();
/** @type {Set<Twin>} not shown, which a change anywhere else may show */
const absent = new Set();
let nextId = 0;
let maxNodes = Infinity;
export let hasPasswordField = false;

/** @param {number} firstId @param {number} limit of elements */
export function startMirror(firstId, limit) {
  nextId ||= firstId;
  maxNodes = limit;
}

/** Whether Python knows of this document. */
export const isMirrored = () => nextId !== 0;

/** The nodes shown inside an element. @param {Twin} twin @returns {Node[]} */
function shownNodes({ element, tag }) {
  if (tag === "iframe" || IS_ERROR_PAGE) return [];
  const assigned = tag === "slot" ? /** @type {HTMLSlotElement} */ (element).assignedNodes?.() : null;
  if (assigned?.length) return assigned;
  const shadow = shadowOf(element);
  if (shadow) watchChanges(shadow);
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
    else if (nodeTypeOf(node) === 1 && twins.size < maxNodes)
      children.push(build(/** @type {Element} */ (node), twin, patch));
  }
  if (!twin.generated) return children;
  return [twin.generated[0], ...children, twin.generated[1]].filter(Boolean);
}

/** @param {Element} element @param {Twin | null} parent @param {Patch} patch */
function build(element, parent, patch) {
  /** @type {Twin} */
  const twin = {
    id: ++nextId,
    element,
    tag: tagOf(element),
    parent,
    children: [],
    attributes: "",
    display: BY_TAG,
    view: "",
  };
  twin.attributes = attributesOf(twin);
  twin.display = displayOf(twin);
  twin.generated = generatedText(twin);
  setView(twin, viewOf(twin));
  hasPasswordField ||= twin.tag === "input" && twin.attributes.includes(' type="password"');
  if (twin.tag === "textarea" || (twin.tag === "input" && TEXT_FIELDS.test(/** @type {any} */ (element).type)))
    fields.add(twin);
  twinOf.set(element, twin);
  twins.set(twin.id, twin);
  patch.built.push(twin);
  twin.children = currentChildren(twin, patch);
  patch.nodes.push([twin.id, twin.tag, twin.attributes, twin.display, referencesTo(twin.children), twin.view]);
  return twin;
}

/** @param {Twin} twin @param {string} view */
function setView(twin, view) {
  twin.view = view;
  if (/unseen|folded|spoken/.test(view)) absent.add(twin);
  else absent.delete(twin);
}

/** The elements whose attributes have changed, and those inside them. */
function restyledTwins() {
  const suspects = new Set([...restyled.keys()].filter((twin) => twins.has(twin.id)));
  // Under a large element, such as the body, only what is not shown is looked at again.
  const limit = suspects.size + RESTYLED_INSIDE;
  for (const twin of suspects) {
    if (suspects.size > limit) break;
    for (const child of twin.children) if (typeof child !== "string") suspects.add(child);
  }
  return suspects;
}

/** A new class or sheet may change what styles generate, which causes no mutation. */
function noticeGenerated() {
  for (const twin of readGenerators() ? twins.values() : restyledTwins()) {
    const generated = twin.element.isConnected ? generatedText(twin) : twin.generated;
    if (String(generated) === String(twin.generated)) continue;
    twin.generated = generated;
    touch(twin.element, reshaped);
  }
}

/** Report the elements that look otherwise now. A style can show one when nothing near it has changed. @param {Patch} patch */
function noticeViews(patch, /** @type {number} */ lastOld) {
  const suspects = restyledTwins();
  const mayShow = restyled.size > 0 || !patch.edits.length || absent.size < RESTYLED_INSIDE;
  if (mayShow) for (const twin of absent) suspects.add(twin);
  for (const twin of suspects) {
    const view = twin.id <= lastOld && twin.element.isConnected ? viewOf(twin) : twin.view;
    if (view === twin.view) continue;
    setView(twin, view);
    const background = restyled.get(twin) ?? false;
    patch.edits.push([twin.id, twin.attributes, 0, 0, [], background, false, view, displayOf(twin)]);
  }
}

/** @param {Twin} twin */
function forget(twin) {
  twins.delete(twin.id);
  fields.delete(twin);
  absent.delete(twin);
  if (twinOf.get(twin.element) === twin) twinOf.delete(twin.element);
  withdraw(twin);
  for (const child of twin.children) if (typeof child !== "string") forget(child);
}

/** Describe the change to one element's children as a splice. @param {Twin} twin @param {Patch} patch */
function splice(twin, patch) {
  const before = twin.children;
  const appended = grown.get(twin);
  if (
    appended &&
    !twin.generated &&
    twin.children.length > LONG_LIST &&
    parentNodeOf(appended) === twin.element &&
    !twinOf.has(appended)
  ) {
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
  noticeGenerated();
  const lastOld = nextId;
  /** @type {Patch} */
  const patch = { nodes: [], edits: [], root: null, built: [] };
  if (document.documentElement && rootTwin?.element !== document.documentElement) {
    if (rootTwin) forget(rootTwin);
    const root = build(document.documentElement, null, patch);
    setRootTwin(root);
    patch.root = root.id;
  }
  for (const [twin, background] of reshaped) {
    const change = twins.has(twin.id) && twin.element.isConnected && splice(twin, patch);
    if (change) patch.edits.push([twin.id, twin.attributes, ...change, background, !!twin.ambient]);
    else reshaped.delete(twin);
  }
  grown.clear();
  for (const twin of restyled.keys()) {
    const attributes = twins.has(twin.id) ? attributesOf(twin) : twin.attributes;
    if (attributes !== twin.attributes)
      patch.edits.push([twin.id, (twin.attributes = attributes), 0, 0, [], true, false]);
  }
  noticeViews(patch, lastOld);
  backdrops.clear();
  return patch;
}
