// Each element of the page has a twin, which holds what Python was last told of it.

import { work } from "./work.js";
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
 * @property {string} view see view.js
 * @property {string[] | null} [generated] the text that styles put before and after its own
 * @property {boolean} [ambient] the background has changed it before
 * @property {Evidence} [evidence]
 * @property {Map<string, string>} [offered] its controls as last reported, by event
 * @property {RecordInfo} [record]
 */

// How an element is displayed.
export const BY_TAG = 0;
export const INLINE = 1;
export const BLOCK = 2;
export const SPACED = 3;
export const PREFORMATTED = 4;

export const INERT_TAGS = /^(script|style|template|noscript|head|meta|link|title|path|g|defs|use|br)$/;

/** @type {WeakMap<Node, Twin>} */
export const twinOf = new WeakMap();
/** @type {Map<number, Twin>} */
export const twins = new Map();
/** @type {Map<Twin, boolean>} whose children changed, and whether only in the background */
export const reshaped = new Map();
/** @type {Map<Twin, boolean>} whose attributes or listeners changed */
export const restyled = new Map();
/** @type {Map<Twin, Node>} of the reshaped, those that only grew at their end, with the first node added */
export const grown = new Map();
/** @type {WeakMap<Element, ShadowRoot>} closed ones too */
export const shadowRoots = new WeakMap();
/** @type {Twin | null} */
export let rootTwin = null;

/** @param {Twin} twin */
export function setRootTwin(twin) {
  rootTwin = twin;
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

/** An element's text, or null if it has more characters or elements than given. */
export function textOf(/** @type {Twin} */ twin, /** @type {number} */ characters, /** @type {number} */ elements) {
  const text = leadingText(twin, characters + 1, elements + 1);
  return text.complete && text.value.length <= characters ? text.value : null;
}

/**
 * @param {Twin} twin @param {number} characters @param {number} elements
 * @param {(child: Twin) => string | null} [standIn] gives a text to take in place of a child's own
 */
export function leadingText(twin, characters, elements, standIn) {
  let value = "";
  /** @param {Twin} parent @returns {boolean} */
  const visit = (parent) =>
    parent.children.every((child) => {
      if (typeof child === "string") return (value += child.replace(/\s+/g, " ")).length < characters;
      if (child.tag === "svg" || INERT_TAGS.test(child.tag)) return true;
      const other = standIn?.(child) ?? null;
      if (other !== null) return (value += other).length < characters;
      if (child.display >= BLOCK || /^t[dh]$/.test(child.tag)) value += " ";
      return --elements > 0 && visit(child);
    });
  const complete = visit(twin);
  return { value, complete };
}
