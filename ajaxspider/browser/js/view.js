// Says how an element looks, in the words of page/view.py.

import { isCamouflaged } from "./camouflage.js";
import { styleOf } from "./natives.js";
/** @import { Twin } from "./twins.js" */

const READER_ACTS = /(?<!\():(hover|focus(-within|-visible)?|checked|target|active)\b/g;
const TEXTLESS_TAGS = /^(script|style|template|noscript|head|meta|link|title|path|g|defs|use|br|option|optgroup)$/;
export const FAR_OFF = -999; // pixels
const POINTER_RESTS = /(?<!\():hover/g;

/** Selectors, less their state, of what style sheets show only in any state of the reader's, or under the pointer. */
let shownOnly = { sheets: 0, inAnyState: "", underPointer: /** @type {string[]} */ ([]) };

export function openingStyles() {
  if (shownOnly.sheets === document.styleSheets.length) return shownOnly;
  /** @type {string[]} */
  const selectors = [];
  /** @param {any} parent */
  const visit = (parent) => {
    for (const rule of parent.cssRules ?? []) {
      const selector = rule.selectorText;
      if (!selector) visit(rule.styleSheet ?? rule);
      else if (
        selector.search(READER_ACTS) >= 0 &&
        /^(?!none|hidden)./.test(rule.style.display || rule.style.visibility)
      )
        selectors.push(selector);
    }
  };
  for (const sheet of document.styleSheets) {
    try {
      visit(sheet);
    } catch {
      // A sheet from another origin cannot be read.
    }
  }
  const without = (/** @type {RegExp} */ state) =>
    selectors.filter((it) => it.search(state) >= 0).map((it) => it.replace(state, ""));
  const sheets = document.styleSheets.length;
  return (shownOnly = { sheets, inAnyState: without(READER_ACTS).join(), underPointer: without(POINTER_RESTS) });
}

/** Whether a style shows it under the pointer, or once a box is ticked. @param {Element} element */
function opensByStyle(element) {
  const selector = openingStyles().inAnyState;
  return !!selector && Element.prototype.matches.call(element, `:is(${selector})`);
}

/** Whether it is where visibility ends, for all that is inside it. @param {Twin} twin */
function turnsInvisible({ element, parent }) {
  if (parent && styleOf(parent.element).visibility !== "visible") return false;
  return [...element.querySelectorAll("*")].every((inner) => styleOf(inner).visibility !== "visible");
}

/** A block that keeps its room fades in as the reader scrolls to it. @param {Element} element @param {CSSStyleDeclaration} style */
function fadesIn(element, style) {
  if (style.display === "inline") return false;
  return /[1-9]/.test(style.transitionDuration) || element.getBoundingClientRect().top > innerHeight;
}

/** As text for screen readers is. @param {CSSStyleDeclaration} style */
export const isClipped = (style) => /^rect\(([01]px,? ?){4}\)$/.test(style.clip) || style.clipPath === "inset(50%)";

/** @param {Twin} twin @param {CSSStyleDeclaration} style */
function absence(twin, style) {
  const { element } = twin;
  let isUnseen = style.display === "none";
  if (!isUnseen && /^(hidden|collapse)$/.test(style.visibility) && turnsInvisible(twin)) {
    if (!opensByStyle(element) && fadesIn(element, style)) return "folded";
    isUnseen = true;
  } else if (!isUnseen && style.position === "absolute") {
    if (isClipped(style)) return "spoken";
    // The typed map gives an offset without laying out the page.
    const offsets = element.computedStyleMap?.();
    isUnseen = ["left", "top"].some((side) => /** @type {any} */ (offsets?.get(side))?.value < FAR_OFF);
  }
  // Around other elements, a size of zero only closes the gaps between them.
  isUnseen ||= !element.firstElementChild && element.firstChild !== null && style.fontSize === "0px";
  if (!isUnseen && !isCamouflaged(twin, style)) return "";
  if (!opensByStyle(element)) return "unseen";
  return /^(span|a|em|i|small|b)$/.test(twin.tag) && twin.parent?.element.childNodes.length !== 1
    ? "folded tooltip"
    : "folded";
}

/** @param {Twin} twin @param {CSSStyleDeclaration} style */
function counterStyle({ element, parent }, style) {
  const type = style.listStyleType || (parent?.tag === "ol" ? "decimal" : "");
  const isItem = style.listStyleType ? /^(list-item|none)$/.test(style.display) : true;
  return isItem && /^(?!none|disc|circle|square)[a-z-]+$/.test(type) && !element.closest("pre") ? type : "";
}

/** @param {Twin} twin */
export function viewOf(twin) {
  if (twin.tag === "html") return "page";
  if (TEXTLESS_TAGS.test(twin.tag)) return "";
  const style = styleOf(twin.element);
  const words = [absence(twin, style)];
  if (style.textDecorationLine?.includes("line-through")) words.push("struck");
  if (twin.tag !== "sup" && twin.tag !== "sub") {
    const shift = style.verticalAlign;
    words.push(shift === "super" ? "raised" : shift === "sub" ? "lowered" : "");
  }
  const counter = twin.tag === "li" && counterStyle(twin, style);
  if (counter) words.push(`counted:${counter}`);
  return words.filter(Boolean).join(" ");
}
