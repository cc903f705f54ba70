// Notes who listens to what, and keeps hold of closed shadow roots.

import { drawing } from "./drawing.js";
import { reshaped, restyled, shadowRoots, touch } from "./twins.js";
import { apply, parentNodeOf, wrap } from "./natives.js";

export const CLICK = 1;
export const HOVER = 2;
export const SCROLL = 4;
export const WHEEL = 8;
export const KEY = 16;
export const MOVE = 32;
export const EVERY_FAMILY = 63;

/** @type {Map<string, number>} */
const EVENT_FAMILIES = new Map([
  ["click", CLICK],
  ["dblclick", CLICK],
  ["mousedown", CLICK],
  ["mouseup", CLICK],
  ["pointerdown", CLICK],
  ["pointerup", CLICK],
  ["mouseenter", HOVER],
  ["mouseover", HOVER],
  ["pointerenter", HOVER],
  ["pointerover", HOVER],
  ["scroll", SCROLL],
  ["scrollend", SCROLL],
  ["wheel", WHEEL],
  ["mousewheel", WHEEL],
  ["keydown", KEY],
  ["keyup", KEY],
  ["mousemove", MOVE],
  ["pointermove", MOVE],
]);

const FRAME_EVENTS = /^(webkit)?(transition|animation|contentvisibility)/i;

/** @type {WeakMap<object, number>} */
const listeners = new WeakMap();
/** @type {WeakMap<object, boolean>} whether a double click is the only kind that it listens for */
const onlyDoubleClicks = new WeakMap();
export const watching = { visibility: false, size: false, anyScroll: false, hash: false };

wrap(EventTarget.prototype, "addEventListener", (original, self, args) => {
  const target = self ?? window;
  const family = EVENT_FAMILIES.get(args[0]);
  const known = listeners.get(target) ?? 0;
  if (family === SCROLL && (args[2] === true || args[2]?.capture)) watching.anyScroll = true;
  if (family === CLICK) onlyDoubleClicks.set(target, args[0] === "dblclick" && onlyDoubleClicks.get(target) !== false);
  if (args[0] === "hashchange") watching.hash = true;
  else if (!family && FRAME_EVENTS.test(args[0])) drawing.wanted = true;
  if (family && !(known & family)) {
    listeners.set(target, known | family);
    const isGlobal = target === window || target === document;
    // Pages add the other listeners at every drag and dialog, which is not worth weighing the whole page again.
    if (family <= SCROLL || (family === WHEEL && !isGlobal))
      touch(isGlobal ? document.documentElement : target, restyled);
  }
  return apply(original, target, args);
});

wrap(Element.prototype, "attachShadow", (original, host, args) => {
  const root = apply(original, host, args);
  shadowRoots.set(host, root);
  touch(host, reshaped);
  return root;
});

wrap(window.IntersectionObserver?.prototype, "observe", (original, observer, args) => {
  if (!watching.visibility) touch(document.documentElement, restyled);
  watching.visibility = drawing.frameNeeded = true;
  return apply(original, observer, args);
});

wrap(window.ResizeObserver?.prototype, "observe", (original, observer, args) => {
  watching.size = drawing.frameNeeded = true;
  return apply(original, observer, args);
});

/** The families of events that something handles itself. @param {any} target */
export function handled(target) {
  let families = listeners.get(target) ?? 0;
  if (target.onclick || target.onmousedown || target.onmouseup || target.onpointerdown) families |= CLICK;
  if (target.ondblclick) families |= CLICK;
  if (target.onmouseenter || target.onmouseover || target.onpointerenter) families |= HOVER;
  if (target.onscroll) families |= SCROLL;
  if (target.onwheel || target.onmousewheel) families |= WHEEL;
  if (target.onkeydown || target.onkeyup) families |= KEY;
  if (target.onmousemove || target.onpointermove) families |= MOVE;
  return families;
}

/** Whether the nearest listener for clicks wants two, as a table's often does. @param {Element} element */
export function wantsDoubleClick(element) {
  for (let /** @type {any} */ at = element; at && at !== document.body; at = parentNodeOf(at)) {
    if (handled(at) & CLICK) return !at.onclick && (onlyDoubleClicks.get(at) ?? !!at.ondblclick);
  }
  return false;
}

/** The families that are handled for the page as a whole. */
export const handledByPage = () =>
  [window, document, document.documentElement, document.body].reduce((all, it) => all | (it ? handled(it) : 0), 0);

/** Frameworks that delegate every event keep an element's handlers in a property of it. @param {any} element */
export function handledByFramework(element) {
  let families = 0;
  for (const key of Object.keys(element)) {
    const value = key[0] === "_" || key[0] === "$" ? element[key] : null;
    if (!value) continue;
    if (value.onClick || value.onMouseDown || key.endsWith("click")) families |= CLICK;
    if (value.onMouseEnter || value.onMouseOver) families |= HOVER;
    if (value.onWheel) families |= WHEEL;
  }
  return families;
}
