// Names the kind of an element, by which similar ones are known on this page and on others.

import { attribute, parentNodeOf } from "./natives.js";
/** @import { Twin } from "./twins.js" */

const STATE_CLASS =
  /(^|[-_])(is-.*|active|cur|current|selected|open|opened|closed|on|off|show|shown|hover|focus|focused|visible|enabled?|expanded|collapsed|checked|odd|even|first|last|loading)$|\d/i;
const MANY_SIBLINGS = 10;

/** Whether its id is only the name of one row among many alike. @param {Element} element */
function isOneOfMany(element) {
  const neighbour = element.previousElementSibling ?? element.nextElementSibling;
  const look = attribute(element, "class");
  return (
    !!look &&
    !!neighbour &&
    attribute(neighbour, "class") === look &&
    (element.parentElement?.childElementCount ?? 0) >= MANY_SIBLINGS
  );
}

/** Its tag, and whatever else tells it from its neighbours without changing with its state. @param {Twin} twin */
export function shapeOf({ element, tag }, classes = 4) {
  if (tag === "body" || tag === "html") return tag; // their classes tell the page, the theme, or that a dialog is open
  const id = attribute(element, "id");
  const names = (attribute(element, "class") ?? "").split(/\s+/).filter((name) => name && !STATE_CLASS.test(name));
  const plain = (/** @type {string} */ name) => /^[a-z_][\w-]*$/i.test(name);
  return (
    tag +
    (id && plain(id) && !/\d/.test(id) && !isOneOfMany(element) ? `#${id}` : "") +
    ["", ...names.filter(plain).slice(0, classes)].join(".")
  );
}

/** A control's kind, and a CSS selector for all of that kind, which cannot leave a shadow root. @param {Twin} twin */
export function kindOf(twin) {
  let kind = shapeOf(twin);
  let selector = kind;
  for (
    let levels = 0, below = twin;
    below.parent && below.parent.tag !== "html" && levels < 2;
    levels++, below = below.parent
  ) {
    const unbroken = selector === kind && parentNodeOf(below.element) === below.parent.element;
    kind = `${shapeOf(below.parent, 1)} > ${kind}`;
    if (unbroken) selector = kind;
  }
  // A pager inside a page of another is built alike, and does not behave alike.
  let depth = 0;
  for (let above = twin.parent; above; above = above.parent) depth++;
  return { kind: `${kind} @${depth}`, selector };
}
