// Says how an element looks, in the words of page/view.py.

import { styleOf } from "./natives.js";
/** @import { Twin } from "./twins.js" */

const READER_ACTS = /(?<!\():(hover|focus(-within|-visible)?|checked|target|active)\b/g;
const TEXTLESS_TAGS = /^(script|style|template|noscript|head|meta|link|title|path|g|defs|use|br|option|optgroup)$/;
const FAR_OFF = -999; // pixels

/** @type {{sheets: number, selector: string}} */
let opening = { sheets: 0, selector: "" };

/** The selectors of what style sheets show only in a state, such as :hover, without it. @param {RegExp} state */
export function shownOnly(state) {
  /** @type {string[]} */
  const selectors = [];
  /** @param {any} parent */
  const visit = (parent) => {
    for (const rule of parent.cssRules ?? []) {
      const atRest = rule.selectorText?.replace(state, "");
      const reveals = atRest !== rule.selectorText && (rule.style.display || rule.style.visibility);
      if (reveals && !/none|hidden/.test(reveals)) selectors.push(atRest);
      else if (!rule.selectorText) visit(rule);
    }
  };
  for (const sheet of document.styleSheets) {
    try {
      visit(sheet);
    } catch {
      // A sheet from another origin cannot be read.
    }
  }
  return selectors;
}

/** Whether a style shows it under the pointer, or once a box is ticked. @param {Element} element */
function opensByStyle(element) {
  const sheets = document.styleSheets.length;
  if (opening.sheets !== sheets) opening = { sheets, selector: shownOnly(READER_ACTS).join() };
  return !!opening.selector && Element.prototype.matches.call(element, `:is(${opening.selector})`);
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

/** @param {Twin} twin @param {CSSStyleDeclaration} style */
function absence(twin, style) {
  const { element } = twin;
  let isUnseen = style.display === "none";
  if (!isUnseen && /^(hidden|collapse)$/.test(style.visibility) && turnsInvisible(twin)) {
    if (!opensByStyle(element) && fadesIn(element, style)) return "folded";
    isUnseen = true;
  } else if (!isUnseen && style.position === "absolute") {
    if (/^rect\(([01]px,? ?){4}\)$/.test(style.clip) || style.clipPath === "inset(50%)") return "spoken";
    // The typed map gives an offset without laying out the page.
    const offsets = element.computedStyleMap?.();
    isUnseen = ["left", "top"].some((side) => /** @type {any} */ (offsets?.get(side))?.value < FAR_OFF);
  }
  // Around other elements, a size of zero only closes the gaps between them.
  isUnseen ||= !element.firstElementChild && element.firstChild !== null && style.fontSize === "0px";
  if (!isUnseen) return "";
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
