// What a control says of itself: its label, its icons, and the names in its attributes.

import { attribute, getAttributeNames, shorten, styleOf } from "./natives.js";
import { leadingText, textOf } from "./twins.js";
/** @import { Twin } from "./twins.js" */

/** The date of a "2 minutes ago", which stays the same while the page is open. @param {Twin} twin */
export const dateOf = ({ attributes }) => / datetime="([^"]{1,10})/.exec(attributes)?.[1] ?? null;

/** A control is still the same one when its time has moved on, or its menu has opened. @param {Twin} part */
const steadyText = (part) =>
  / role="(menu|listbox)"| class="([^"]* )?(dropdown-)?menu[" ]/.test(part.attributes) ? "" : dateOf(part);

/** The outermost small control around an element. @param {Twin} twin */
export function wholeOf(twin) {
  let whole = null;
  for (let above = twin.parent; above && above.tag !== "body" && textOf(above, 20, 8) !== null; above = above.parent) {
    if (above.evidence?.strong) whole = above;
  }
  return whole;
}

/** @param {Twin} twin */
const isWordless = (twin) => !twin.evidence?.strong && textOf(twin, 200, 8)?.trim() === "";

/** The element, its icons, and the small control that it is a part of. @param {Twin} twin */
export function partsOf(twin) {
  const parts = [twin];
  for (const part of parts) {
    for (const child of part.children.slice(0, 4)) {
      if (typeof child !== "string" && parts.length < 5 && (part.evidence?.lining === child || isWordless(child)))
        parts.push(child);
    }
  }
  if (twin.parent && wraps(twin.parent, twin)) parts.push(twin.parent);
  return parts;
}

/** Whether an element is no more than a control's frame, perhaps with a count. @param {Twin} parent @param {Twin} twin */
function wraps(parent, twin) {
  const text = parent.tag === "body" ? null : textOf(parent, 20, 4);
  if (text === null || parent.evidence?.strong) return text !== null;
  const others = parent.children.filter((child) => typeof child !== "string" && child !== twin);
  return /^[\s\d(),.]*$/.test(text)
    ? !others.some((other) => /** @type {Twin} */ (other).evidence?.strong)
    : !others.length;
}

/** The names of the pictures that stand in for a label: zan.gif. @param {Twin[]} parts */
function pictureNames(parts) {
  const addresses = parts.map(({ element, tag }) =>
    /^(img|input)$/.test(tag) ? attribute(element, "src") : styleOf(element).backgroundImage,
  );
  return addresses
    .map((address) => /([\w-]+)\.(gif|png|svg|jpe?g|webp)\b/.exec(address?.slice(0, 300) ?? "")?.[1] ?? "")
    .join(" ");
}

/** @param {Twin[]} parts @param {RegExp} wanted */
export function attributeValues(parts, wanted) {
  const values = [];
  for (const { element, tag } of parts) {
    for (const name of getAttributeNames.call(element)) {
      const value = attribute(element, name) ?? "";
      if (!wanted.test(name) || /^data-v-/.test(name)) continue;
      if (name === "value" && (tag !== "input" || attribute(element, "type") === "range")) continue;
      if (name === "href" && tag !== "use" && !/^javascript:/i.test(value)) continue;
      values.push(
        /^(data-|(href)?lang$|.*-(post|put|patch|delete)$)/.test(name)
          ? `${name} ${value.slice(0, 40)}`
          : value.slice(0, 120),
      );
    }
  }
  return shorten([...new Set(values)].join(" "), 400);
}

export const NAMING = /^(aria-label|title|alt|value)$/;
export const HINTING =
  /^(id|class|rel|name|(href)?lang|(xlink:)?href|data-.*|on\w+|aria-sort|.*-(on|click|event|post|put|patch|delete))$/;

/** @param {Twin[]} parts @param {string} label */
export function hintsOf(parts, label) {
  return attributeValues(parts, HINTING) + (/\p{L}/u.test(label) ? "" : ` ${pictureNames(parts)}`.trimEnd());
}

/** @param {Twin} twin */
export function labelOf(twin) {
  const field = twin.tag === "input" ? /** @type {HTMLInputElement} */ (twin.element) : null;
  return shorten(
    field ? (field.labels?.[0]?.textContent ?? "") : (dateOf(twin) ?? leadingText(twin, 120, 40, steadyText).value),
    120,
  );
}
