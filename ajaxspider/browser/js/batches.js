// Clicks several controls at once, and tells afterwards which of them had an effect.

import { fire } from "./actions.js";
import { noteFired } from "./search.js";
/** @import { Twin } from "./twins.js" */

/** @type {{id: number, region: Element, text: string | null}[]} */
let batch = [];

/** The largest element around a control that holds none of the others. @param {Element} element @param {Element[]} all */
function regionOf(element, all) {
  let region = element;
  const holdsAnother = (/** @type {Element} */ around) =>
    all.some((other) => other !== element && around.contains(other));
  while (region.parentElement && !holdsAnother(region.parentElement)) region = region.parentElement;
  return region;
}

/** @param {Twin[]} controls */
export function clickAll(controls) {
  const elements = controls.map((twin) => twin.element);
  batch = controls.map(({ id, element }) => {
    const region = regionOf(element, elements);
    return { id, region, text: region.textContent };
  });
  noteFired(controls);
  for (const twin of controls) fire(twin, "click");
}

/** The controls of the last batch beside which the text has changed. */
export const opened = () => batch.filter(({ region, text }) => region.textContent !== text).map(({ id }) => id);
