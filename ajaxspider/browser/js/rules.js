// Matches elements against the selectors of the user's rules and the annotations of the site's owner.

import { rootTwin } from "./twins.js";
import { attribute, matches } from "./natives.js";
/** @import { Twin } from "./twins.js" */

/** @type {{css?: string, xpath?: string, event?: string, accept: boolean}[]} */
export let selectorRules = [];
/** @type {(Set<Node> | null)[]} */
let xpathMatches = [];

/** @param {typeof selectorRules} rules */
export function setRules(rules) {
  selectorRules = rules;
}

/** Throws a SyntaxError that names a selector which this browser does not understand. */
export function refreshRules() {
  xpathMatches = selectorRules.map(({ css, xpath }) => {
    if (css) document.createDocumentFragment().querySelector(css);
    if (!xpath) return null;
    const found = document.evaluate(xpath, document, null, XPathResult.UNORDERED_NODE_SNAPSHOT_TYPE, null);
    const nodes = new Set();
    for (let index = 0; index < found.snapshotLength; index++) nodes.add(found.snapshotItem(index));
    return nodes;
  });
}

/** Rejecting an element rejects all inside it. @param {Twin} twin @returns {number[]} */
export function matchingRules(twin) {
  const found = [];
  for (const [index, { css, xpath, accept }] of selectorRules.entries()) {
    if (!css && !xpath) continue;
    const outermost = accept ? (twin.tag === "option" ? twin.parent : twin) : rootTwin;
    for (let /** @type {Twin | null} */ at = twin; at; at = at === outermost ? null : at.parent) {
      if ((css && !matches.call(at.element, css)) || (xpath && !xpathMatches[index]?.has(at.element))) continue;
      found.push(index);
      break;
    }
  }
  return found;
}

/** The events that a rule or an annotation asks for, whatever the evidence. */
export function requestedEvents(/** @type {Twin} */ twin, /** @type {Map<string, boolean>} */ evident) {
  const asked = matchingRules(twin)
    .filter((index) => selectorRules[index].accept)
    .map((index) => selectorRules[index].event ?? "");
  const annotation = annotationOf(twin);
  if (annotation !== null) asked.push(annotation);
  if (twin.tag === "select") return []; // its options are the controls
  if (twin.tag === "option") return asked.length ? ["select"] : [];
  return asked.map((event) => (/^(click|hover|scroll)$/.test(event) ? event : ([...evident.keys()][0] ?? "click")));
}

/** @param {Twin} twin */
export function annotationOf(twin) {
  const bearer = twin.tag === "option" && twin.parent ? twin.parent : twin;
  return bearer.attributes.includes(" data-ajax-fire=") ? attribute(bearer.element, "data-ajax-fire") : null;
}
