// Reads the words and figures that a style sheet puts before and after an element's own text.

import { countersAt, forgetCounters, written } from "./counters.js";
import { attribute, firstChildOf, matches, styleOf } from "./natives.js";
import { FAR_OFF, isClipped } from "./view.js";
/** @import { Twin } from "./twins.js" */

const PSEUDO_ELEMENT = /::?(before|after)\b/g;
const CONTENT_PARTS = /url\("(?:[^"\\]|\\.)*"\)|"((?:[^"\\]|\\.)*)"|(attr|counters?)\(((?:"[^"]*"|[^")])*)\)|\/.*/gs;
const SAYS_SOMETHING = /[\p{L}\p{N}\p{Sc}%]/u; // unlike an arrow, a bullet, a quotation mark or an icon's private code
const GLYPH_NAME = /^(.|[a-z][a-z\d_-]*)$/u;
const ICON_FONT = /icon|symbols|awesome|glyph|dingbat/i;

/** @type {WeakMap<CSSStyleSheet, {length: number, selectors: string[]}>} */
const scannedSheets = new WeakMap();
/** Selects the elements that may have such text. Asking the browser about all others too would take too long. */
let generators = "";
let hasClosedSheet = false;

/** @param {any} rule @param {string[]} found */
function collectGenerators(rule, found) {
  const selector = rule.selectorText;
  if (!selector) {
    for (const inner of (rule.styleSheet ?? rule).cssRules ?? []) collectGenerators(inner, found);
  } else if (selector.search(PSEUDO_ELEMENT) >= 0) {
    const content = rule.style.content ?? "";
    if (/(attr|var|counters?)\(/.test(content) || (content.includes('"') && SAYS_SOMETHING.test(content)))
      found.push(selector.replace(PSEUDO_ELEMENT, ":where(*)"));
  }
}

/** Call this before each look at the page. Returns whether its sheets now generate text in other places. */
export function readGenerators() {
  forgetCounters();
  const before = generators;
  /** @type {string[]} */
  let selectors = [];
  for (const sheet of document.styleSheets ?? []) {
    const scanned = scannedSheets.get(sheet) ?? { length: 0, selectors: [] };
    scannedSheets.set(sheet, scanned);
    try {
      const rules = sheet.cssRules;
      while (scanned.length < rules.length) collectGenerators(rules[scanned.length++], scanned.selectors);
    } catch {
      hasClosedSheet = true; // one from another origin
    }
    selectors = selectors.concat(scanned.selectors);
  }
  generators = selectors.length ? `:is(${selectors})` : "";
  return generators !== before;
}

/** @param {Element} element @param {string} side @param {string} content */
function spelled(element, side, content) {
  let text = "";
  for (const [, string, call, inside] of content.matchAll(CONTENT_PARTS)) {
    if (string) text += string.replace(/\\([\da-f]{1,2} ?|.)/gs, (_, it) => (/^[\da-f]/.test(it) ? " " : it));
    else if (call === "attr") text += attribute(element, inside.trim()) ?? "";
    else if (call) {
      const [, name, joint = "", style = ""] = /^([^,]*)(?:, "([^"]*)")?(?:, (.*))?/.exec(inside) ?? [];
      const values = countersAt(element, side, name).slice(call === "counter" ? -1 : 0);
      text += values.map((value) => written(value, style)).join(joint);
    }
  }
  return text.replace(/[\p{Co}\p{Cf}]/gu, "");
}

/** @param {Element} element @param {"::before" | "::after"} side */
function textAt(element, side) {
  const style = styleOf(element, side);
  const content = style.content;
  if (!content || content === "none" || content === '""' || style.display === "none") return "";
  if (style.opacity === "0" || style.fontSize === "0px" || style.visibility !== styleOf(element).visibility) return "";
  if (style.position === "absolute" && (isClipped(style) || Number.parseFloat(style.left) < FAR_OFF)) return "";
  // The numbers of lines of code are generated just so that they are not copied with it.
  if (element.closest("pre, code") || (style.userSelect === "none" && /^(counter|"\d+"$)/.test(content))) return "";
  const text = spelled(element, side, content);
  if (!SAYS_SOMETHING.test(text)) return "";
  // A font of icons draws a letter, or a name such as arrow_back, as a picture.
  const font = style.fontFamily;
  const hasOwnFont = font !== styleOf(element.parentElement ?? element).fontFamily;
  if (ICON_FONT.test(font.split(",")[0]) || (hasOwnFont && !font.includes(",") && GLYPH_NAME.test(text))) return "";
  const gaps = side === "::before" ? [style.marginRight, style.paddingRight] : [style.marginLeft, style.paddingLeft];
  if (!gaps.some((gap) => Number.parseFloat(gap) > 0) && /^inline/.test(style.display)) return text;
  return side === "::before" ? `${text} ` : ` ${text}`;
}

/** The text before and after an element's own, or null if it has none. @param {Twin} twin */
export function generatedText({ element, tag, attributes }) {
  // Where the rules cannot be read, an empty element is the likely place.
  const isBlank = hasClosedSheet && attributes !== "" && !firstChildOf(element);
  if (!isBlank && !(generators && matches.call(element, generators))) return null;
  if (/^(html|head|body|script|style|link|meta|img|input|textarea|select|iframe|br|path|use)$/.test(tag)) return null;
  const texts = [textAt(element, "::before"), textAt(element, "::after")];
  return texts[0] || texts[1] ? texts : null;
}
