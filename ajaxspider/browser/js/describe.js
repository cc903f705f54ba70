// Describes a control so that Python can recognise it again, guess what it does, and learn by its kind.

import { addressOf, formKind, isSortingHeader, leadsAway } from "./evidence.js";
import { kindOf } from "./kinds.js";
import { attributeValues, hintsOf, labelOf, NAMING, partsOf, wholeOf } from "./labels.js";
import { twinOf } from "./twins.js";
import { attribute } from "./natives.js";
import { pageFieldOf } from "./pagefields.js";
import { annotationOf, matchingRules } from "./rules.js";
import { contextOf, groupOf, inLandmark, inOverlay, placeOf, widgetOf } from "./surroundings.js";
/** @import { Twin } from "./twins.js" */

/** A list of 10, 20, 50 is a choice of page sizes. @param {HTMLSelectElement | null} select */
function listsSizes(select) {
  if (!select || select.options.length > 10) return false;
  const texts = [...select.options].map((option) => option.text).filter((text) => /\d/.test(text));
  const sizes = texts.map((text) => Number(/^\s*(\d{1,4})\s*(条|條|行|rows|items|entries)?\s*$/.exec(text)?.[1]));
  return sizes.length > 1 && sizes[0] <= 50 && [5, 6].some((step) => sizes.every((size) => size % step === 0));
}

/** @param {Twin} twin */
function sorts(twin) {
  let /** @type {Twin | null} */ at = twin;
  for (let levels = 0; at && levels < 5; levels++, at = at.parent) if (isSortingHeader(at)) return true;
  return false;
}

/** @param {Twin} twin @param {string} event */
function ariaOf(twin, event) {
  const { element, tag, attributes } = twin;
  if (event === "select" ? listsSizes(element.closest("select")) : sorts(twin)) return "arranger";
  if (event === "select" || / (role|type)="(tab|radio|option|menuitemradio)"/.test(attributes)) return "tab";
  if (/ aria-pressed=| (role|type)="(checkbox|switch)"/.test(attributes)) return "toggle";
  if (
    (attribute(element, "aria-haspopup") ?? "false") !== "false" ||
    (tag === "input" && / role="(combo|list)box"/.test(attributes))
  )
    return "popup";
  return tag === "summary" || attributes.includes(" aria-expanded=") ? "expander" : "";
}

/** @type {WeakMap<Twin, {label: string, kind: string, selector: string}>} what each was when it first had its label */
const firstLooks = new WeakMap();

/** The fields of control.py's Control. @param {Twin} twin @param {string} event @param {boolean} weak */
export function describe(twin, event, weak) {
  const element = /** @type {any} */ (twin.element);
  const label = event === "scroll" || twin.tag === "html" ? "" : labelOf(twin);
  // Classes come and go with a control's state, so it keeps the kind that it had first.
  let first = firstLooks.get(twin);
  if (!first || (first.label !== label && event !== "scroll"))
    firstLooks.set(twin, (first = { label, ...kindOf(twin) }));
  const { kind, selector } = first;
  const basics = {
    node: twin.id,
    event,
    kind,
    selector,
    marked: annotationOf(twin) !== null,
    rules: matchingRules(twin),
  };
  const overlay = inOverlay(twin);
  if (event === "scroll")
    return { ...basics, overlay, context: contextOf(twin), group: placeOf(twin), landmark: inLandmark(twin) };
  if (twin.tag === "html") return basics;
  const parts = twin.tag === "option" && twin.parent ? [twin.parent] : partsOf(twin);
  // Two selects side by side look like two rows.
  const around =
    twin.tag === "option"
      ? contextOf(twinOf.get(element.closest("select")) ?? twin)
      : contextOf(twin, !/[\p{L}\d]/u.test(label));
  // The labels of radio buttons look like rows too, and are the choices of one group.
  const context = element.type === "radio" && around === label ? "" : around;
  return {
    ...basics,
    label,
    name: attributeValues(parts, NAMING),
    hints: hintsOf(parts, label),
    aria: ariaOf(twin, event),
    href: leadsAway(twin) ? addressOf(element) : "",
    form: /^(submit|image)$/.test(element.type) ? formKind(element.form) : "",
    context,
    group: (context || groupOf(twin)) + (event === "select" ? placeOf(parts[0]) : ""),
    weak,
    overlay,
    landmark: inLandmark(twin),
    widget: widgetOf(twin),
    within: wholeOf(twin)?.id ?? 0,
    page_field: event === "click" && pageFieldOf(twin) !== null,
    choice: event === "select" || / (role|type)="(radio|option|menuitemradio)"/.test(twin.attributes),
  };
}
