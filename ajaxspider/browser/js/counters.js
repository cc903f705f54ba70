// Works out the values of a style sheet's counters, which the browser draws and does not tell.

import { styleOf } from "./natives.js";

const ROMAN_DIGITS = "m cm d cd c xc l xl x ix v iv i".split(" ");
const ROMAN_VALUES = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];

/** @typedef {{value: number, scope: Element | null}} Counter it lasts until the end of `scope` */

/** @type {Map<string, Map<Element, Record<string, number[]>>>} by the counter's name, the element and its side */
const counted = new Map();

export const forgetCounters = () => counted.clear();

/** The figure that a property such as counter-reset gives to a name. @param {string} list @param {string} name */
function figureFor(list, name) {
  const words = (list ?? "").split(" ");
  return words.includes(name) ? Number(words[words.indexOf(name) + 1]) || 0 : null;
}

/** Goes through the document as CSS Lists describes. @param {string} name */
function countThrough(name) {
  /** @type {Map<Element, Record<string, number[]>>} */
  const found = new Map();
  /** @type {Counter[]} */
  const nested = [];
  /** @param {CSSStyleDeclaration} style @param {Element | null} scope */
  const count = (style, scope) => {
    const [reset, step, set] = [style.counterReset, style.counterIncrement, style.counterSet].map((it) =>
      figureFor(it, name),
    );
    if (reset !== null && nested.at(-1)?.scope === scope) nested.pop();
    if (reset !== null || (!nested.length && (step ?? set) !== null)) nested.push({ value: reset ?? 0, scope });
    const innermost = nested.at(-1);
    if (innermost) innermost.value = set ?? innermost.value + (step ?? 0);
  };
  /** @param {Element} element @param {string} side */
  const countBeside = (element, side) => {
    const style = styleOf(element, side);
    if (style.content === "none" || style.display === "none") return;
    count(style, element);
    found.set(element, { ...found.get(element), [side]: nested.map((it) => it.value) });
  };
  /** @param {Element} element */
  const visit = (element) => {
    const style = styleOf(element);
    if (style.display === "none") return;
    count(style, element.parentElement);
    countBeside(element, "::before");
    for (const child of element.querySelectorAll(":scope > *")) visit(child);
    countBeside(element, "::after");
    while (nested.at(-1)?.scope === element) nested.pop();
  };
  visit(document.documentElement);
  return found;
}

/** The values of the counters of one name, the outermost first. None where the element is not drawn. */
export function countersAt(/** @type {Element} */ element, /** @type {string} */ side, /** @type {string} */ name) {
  if (!counted.has(name)) counted.set(name, countThrough(name));
  return counted.get(name)?.get(element)?.[side] ?? [];
}

/** A style that is not known counts in figures. @param {number} value @param {string} style */
export function written(value, style) {
  let text = "";
  if (/-(alpha|latin)$/.test(style)) {
    for (let left = value; left > 0; left = Math.floor((left - 1) / 26))
      text = String.fromCharCode(97 + ((left - 1) % 26)) + text;
  } else if (style.endsWith("-roman") && value > 0 && value < 4000) {
    let left = value;
    for (const [place, worth] of ROMAN_VALUES.entries()) {
      text += ROMAN_DIGITS[place].repeat(Math.floor(left / worth));
      left %= worth;
    }
  }
  if (/^(none|disc|circle|square)$/.test(style)) return "";
  text ||= String(value).padStart(style === "decimal-leading-zero" ? 2 : 1, "0");
  return style.startsWith("upper") ? text.toUpperCase() : text;
}
