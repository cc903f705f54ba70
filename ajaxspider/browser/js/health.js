// Collects the signs that a page's code has not done its work: uncaught errors, and elements that nothing defines.

import { listen, shorten } from "./natives.js";
/** @import { Twin } from "./twins.js" */

const MAX_SIGNS = 20; // of each kind, in one report

/** @type {Set<string>} */
const uncaughtErrors = new Set();

/** @param {any} error */
export function noteError(error) {
  try {
    if (uncaughtErrors.size < MAX_SIGNS) uncaughtErrors.add(shorten(String(error), 200));
  } catch {
    // A page can throw a value that has no text.
  }
}

listen(window, "error", (event) => noteError(event.error ?? event.message));
listen(window, "unhandledrejection", (event) => noteError(event.reason));

export function takeErrors() {
  const errors = [...uncaughtErrors];
  uncaughtErrors.clear();
  return errors;
}

/** @type {Set<string>} */
const customTags = new Set();
const elementRegistry = window.customElements;

/** @param {Twin[]} built elements that are new on the page */
export function noteElements(built) {
  for (const twin of built) if (twin.tag.includes("-") && twin.element instanceof HTMLElement) customTags.add(twin.tag);
}

export function undefinedElements() {
  for (const tag of customTags) if (elementRegistry?.get(tag)) customTags.delete(tag);
  return [...customTags].slice(0, MAX_SIGNS);
}
