// Finds text in the colour of what lies behind it. Where a picture might lie there, the text counts as seen.

import { firstChildOf, nextSiblingOf, nodeTypeOf, styleOf } from "./natives.js";
/** @import { Twin } from "./twins.js" */

const NO_COLOUR = "rgba(0, 0, 0, 0)";
const PAPER = "rgb(255, 255, 255)";

/** @type {Map<Twin, string>} */
export const backdrops = new Map();

/** The colour behind an element's text, or "" if it is not one plain colour. @param {Twin | null} twin @returns {string} */
function backdropOf(twin) {
  if (!twin) return window === window.top && !/dark/.test(styleOf(document.documentElement).colorScheme) ? PAPER : "";
  let colour = backdrops.get(twin);
  if (colour === undefined) {
    const style = styleOf(twin.element);
    colour = style.backgroundImage === "none" ? style.backgroundColor : "";
    backdrops.set(twin, (colour = colour === NO_COLOUR ? backdropOf(twin.parent) : colour));
  }
  return colour;
}

/** @param {Element} element */
function hasOwnWords(element) {
  for (let node = firstChildOf(element); node; node = nextSiblingOf(node))
    if (nodeTypeOf(node) === 3 && node.data.trim()) return true;
  return false;
}

/** Whether a style may have put it over something else. @param {Twin | null} twin @returns {boolean} */
function mayOverlap(twin) {
  if (!twin) return false;
  const { position, display, transform, marginTop, backgroundColor } = styleOf(twin.element);
  if (position !== "static" || /grid/.test(display) || transform !== "none" || marginTop.startsWith("-")) return true;
  const layers = [styleOf(twin.element, "::before"), styleOf(twin.element, "::after")];
  for (const child of twin.element.querySelectorAll(":scope > :nth-child(-n + 10)")) layers.push(styleOf(child));
  if (layers.some((layer) => /absolute|fixed/.test(layer.position))) return true;
  return backgroundColor === NO_COLOUR && mayOverlap(twin.parent);
}

/** @param {Twin} twin @param {CSSStyleDeclaration} style */
export function isCamouflaged(twin, style) {
  const { element, parent } = twin;
  if (!parent || element.firstElementChild || !firstChildOf(element)) return false;
  const colour = style.color;
  if (!colour || colour !== backdropOf(parent) || colour === styleOf(parent.element).color) return false;
  // A spoiler is a bar of its own colour, which the reader sees and can uncover.
  if (style.backgroundImage !== "none" || ![NO_COLOUR, colour].includes(style.backgroundColor)) return false;
  if (style.textShadow !== "none" || style.webkitTextStrokeWidth !== "0px" || style.webkitTextFillColor !== colour)
    return false;
  if (style.mixBlendMode !== "normal" || style.boxShadow !== "none" || style.position !== "static") return false;
  // Words in another colour on the same line show that the backdrop is what it seems.
  if (!(style.display === "inline" && hasOwnWords(parent.element)) && mayOverlap(twin)) return false;
  // A button may be waiting for its background, and a drawing's text has a fill of its own.
  return element instanceof HTMLElement && !element.closest("button, nav, header, footer, h1");
}
