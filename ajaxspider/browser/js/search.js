// Looks through what changed for controls and links, and reports those that came and went.

import { describe } from "./describe.js";
import { attributeValues, HINTING, hintsOf, labelOf, NAMING, partsOf } from "./labels.js";
import { overlays, places, records, widgets } from "./surroundings.js";
import { addressOf, leadsAway, movesByScript, weigh } from "./evidence.js";
import { handled, KEY, SCROLL, WHEEL } from "./listeners.js";
import { INERT_TAGS, reshaped, restyled, rootTwin, twins } from "./twins.js";
import { attribute, styleOf } from "./natives.js";
import { offerPopup } from "./navigation.js";
import { refreshRules } from "./rules.js";
import { openingStyles } from "./view.js";
/** @import { Patch } from "./mirror.js" */
/** @import { Twin } from "./twins.js" */

const MAX_WEAK_CONTROLS = 3000;
const MEASURED_PAGE = 3000; // elements

/** @type {Map<Twin, Map<string, boolean>>} controls that cannot be used now, and may be later */
const dormant = new Map();
/** @type {Set<string>} */
const knownLinks = new Set();
/** @type {[number, string][]} */
let withdrawn = [];
/** @type {Twin[]} */
let lastFired = [];

/** @param {Twin[]} controls */
export function noteFired(controls) {
  lastFired = controls;
}

/** @param {Twin} twin */
export function withdraw(twin) {
  dormant.delete(twin);
  for (const event of twin.offered?.keys() ?? []) withdrawn.push([twin.id, event]);
  twin.offered = undefined;
}

/** @param {Element} element */
export function isShown(element) {
  return element.checkVisibility?.({ visibilityProperty: true }) !== false || styleOf(element).display === "contents";
}

/** @param {Twin} twin */
function isUsable({ element, tag, attributes, parent }) {
  if (/ (disabled=|aria-disabled="true")|class="([^"]*[ -])?disabled[" ]/.test(attributes)) return false;
  if (parent?.tag === "li" && /class="([^"]*[ -])?disabled[" ]/.test(parent.attributes)) return false;
  // A styled select or radio button hides the real one.
  if (tag === "option" || tag === "input")
    return isShown(element.closest("select")?.parentElement ?? element.parentElement ?? element);
  if (isShown(element) || (tag === "area" && isShown(element.closest("map")?.parentElement ?? element))) return true;
  const hoverSelectors = openingStyles().underPointer;
  // One look-up rules out most hidden elements.
  if (!hoverSelectors.length || !element.closest(`:is(${hoverSelectors})`)) return false;
  return hoverSelectors.some((selector) => {
    const menu = element.closest(selector);
    return (
      menu?.parentElement &&
      !isShown(menu) &&
      isShown(menu.parentElement) &&
      styleOf(element === menu ? menu.parentElement : element).display !== "none"
    );
  });
}

/** A box that fits its content, and has no listener to tell. Measuring it would lay out a large page at every step. @param {Twin} twin */
function cannotScroll(twin) {
  const { element } = twin;
  if (twin === rootTwin || twins.size > MEASURED_PAGE || handled(element) & (SCROLL | WHEEL | KEY)) return false;
  return (
    element.scrollHeight <= element.clientHeight && element.scrollWidth <= element.clientWidth && !movesByScript(twin)
  );
}

/** @param {Twin} twin @param {Set<Twin>} found */
function collect(twin, found) {
  if (INERT_TAGS.test(twin.tag)) return;
  found.add(twin);
  for (const child of twin.children) if (typeof child !== "string") collect(child, found);
}

/** @param {Twin} outer */
function holdsFired(outer) {
  return lastFired.some((/** @type {Twin | null} */ inner) => {
    while (inner && inner !== outer) inner = inner.parent;
    return inner !== null;
  });
}

/** New text in an element changes the labels around it, and the context of its record's controls. */
function collectAround(/** @type {Twin} */ twin, /** @type {Set<Twin>} */ found) {
  let levels = 0;
  for (let /** @type {Twin | null} */ at = twin; at; at = at.parent) {
    if (levels++ === 0 || (at.offered && levels < 5)) found.add(at);
    // A record stays the same record when its own control changes it.
    if (!at.record || at.record.context === null || holdsFired(at)) continue;
    at.record.context = null;
    for (const control of at.record.controls) found.add(control);
    at.record.controls.clear();
  }
}

/** The elements to look at again, parents first. @param {Patch} patch */
function changedTwins(patch) {
  /** @type {Set<Twin>} */
  const found = new Set();
  for (const twin of restyled.keys()) if (!found.has(twin)) collect(twin, found);
  for (const [twin, background] of reshaped) if (!background) collectAround(twin, found);
  for (const twin of patch.built) if (!INERT_TAGS.test(twin.tag)) found.add(twin);
  if (rootTwin) found.add(rootTwin);
  return [...found].filter((twin) => twins.has(twin.id)).sort((a, b) => a.id - b.id);
}

/** @param {Twin} twin @param {string[][]} links */
function collectLink(twin, links) {
  const refresh = twin.tag === "meta" && /refresh/i.test(attribute(twin.element, "http-equiv") ?? "");
  if (refresh) offerPopup(/url\s*=\s*['"]?([^'"]+)/i.exec(attribute(twin.element, "content") ?? "")?.[1]);
  const embedded = /** @type {any} */ (twin.element)[twin.tag === "embed" ? "src" : "data"];
  if (/^(embed|object)$/.test(twin.tag) && /^http/.test(embedded) && !knownLinks.has(embedded)) {
    knownLinks.add(embedded);
    links.push([embedded, attribute(twin.element, "title") ?? "", "", ""]);
  }
  const address = twin.tag === "a" || twin.tag === "area" ? addressOf(twin.element) : "";
  if (!address || knownLinks.has(address) || !leadsAway(twin)) return;
  knownLinks.add(address);
  const parts = partsOf(twin);
  const label = labelOf(twin);
  const source = (!label && twin.element.querySelector("img")?.getAttribute("src")) || "";
  links.push([
    address,
    label || attributeValues(parts, NAMING),
    label ? attributeValues(parts, HINTING) : hintsOf(parts, label),
    source.split("?")[0].replace(/.*\//s, "").slice(0, 60),
  ]);
}

/** @param {Twin} twin @param {Map<string, boolean>} events @param {object[]} controls */
function offer(twin, events, controls) {
  if (!events.size || !isUsable(twin) || (events.size === 1 && events.has("scroll") && cannotScroll(twin))) {
    withdraw(twin);
    if (events.size) dormant.set(twin, events);
    return;
  }
  dormant.delete(twin);
  const before = twin.offered;
  twin.offered = new Map();
  for (const event of before?.keys() ?? []) if (!events.has(event)) withdrawn.push([twin.id, event]);
  for (const [event, weak] of events) {
    const control = /** @type {any} */ (describe(twin, event, weak));
    const summary = `${control.kind} ${control.label} ${control.name} ${control.context} ${control.rules} ${control.href} ${weak}`;
    twin.offered.set(event, summary);
    if (before?.get(event) !== summary) controls.push(control);
  }
}

/** @param {Patch} patch */
export function search(patch) {
  refreshRules();
  if (reshaped.size || patch.built.length) widgets.clear();
  else for (const twin of restyled.keys()) widgets.delete(twin);
  const changed = changedTwins(patch);
  // Contexts leave out the labels of controls, so all must be weighed before any is described.
  const weighed = new Map(changed.map((twin) => [twin, weigh(twin)]));
  // A style can show an element when nothing near it has changed, and any new text can fill a box.
  const mayShow = restyled.size > 0 || !patch.edits.length;
  for (const [twin, events] of dormant)
    if (!weighed.has(twin) && (mayShow || events.has("scroll"))) weighed.set(twin, events);
  /** @type {object[]} */
  const controls = [];
  /** @type {string[][]} */
  const links = [];
  let weak = 0;
  for (const twin of patch.built) if (/^(meta|embed|object)$/.test(twin.tag)) collectLink(twin, links);
  for (const [twin, events] of weighed) {
    if (events.get("click") && ++weak > MAX_WEAK_CONTROLS) events.delete("click");
    if (events.size || twin.offered) offer(twin, events, controls);
    collectLink(twin, links);
  }
  const gone = withdrawn;
  withdrawn = [];
  for (const cache of [restyled, reshaped, places, overlays, records]) cache.clear();
  return { controls, gone, links };
}
