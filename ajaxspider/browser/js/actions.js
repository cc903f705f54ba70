// Does to a control what a reader would.

import { nextFrame } from "./drawing.js";
import { filledFields, movesByScript, stopsOf } from "./evidence.js";
import { wantsDoubleClick, watching } from "./listeners.js";
import { mutations, takeMutations } from "./mutations.js";
import { reshaped, restyled, rootTwin, touch, twinOf, twins } from "./twins.js";
import { attribute, nativeDispatch, realNow, styleOf, tagOf } from "./natives.js";
import { departure } from "./navigation.js";
import { pageFieldOf } from "./pagefields.js";
import { settle, startSettling } from "./settle.js";
import { skipMoment, tickIntervals } from "./timers.js";
import { resume, work } from "./work.js";
/** @import { Twin } from "./twins.js" */

/** @type {Element | null} */
let hovered = null;

const LARGE_PAGE = 1000; // elements

/** @type {{look: string, box: DOMRect} | null} */
let lastMeasured = null;

/** Measuring lays out the whole page, which a long list cannot afford at every "load more". @param {Element} element */
function boxOf(element) {
  const look = `${tagOf(element)} ${attribute(element, "class")} ${element.textContent?.slice(0, 40)}`;
  if (twins.size < LARGE_PAGE || lastMeasured?.look !== look)
    lastMeasured = { look, box: element.getBoundingClientRect() };
  return lastMeasured.box;
}

/** @param {Element} element @param {string[]} types */
function sendPointer(element, types) {
  const box = boxOf(element);
  for (const type of types) {
    const bubbles = !/enter|leave/.test(type);
    const Kind = type.startsWith("pointer") || type === "click" ? PointerEvent : MouseEvent;
    const init = {
      bubbles,
      cancelable: bubbles,
      composed: true,
      view: window,
      detail: /down|up|click/.test(type) ? 1 : 0,
      buttons: type.endsWith("down") ? 1 : 0,
      clientX: box.left + box.width / 2,
      clientY: box.top + box.height / 2,
      pointerType: "mouse",
      isPrimary: true,
    };
    nativeDispatch.call(element, new Kind(type, init));
  }
}

/** @param {Twin} twin */
function targetOf(twin) {
  while (twin.evidence?.lining && twins.has(twin.evidence.lining.id)) twin = twin.evidence.lining;
  return twin.element;
}

/** @param {Element} element */
function hover(element) {
  if (hovered && !hovered.contains(element))
    sendPointer(hovered, ["pointerout", "pointerleave", "mouseout", "mouseleave"]);
  hovered = element;
  sendPointer(element, ["pointerover", "pointerenter", "mouseover", "mouseenter", "pointermove", "mousemove"]);
}

/** Twice, since some scripts take the first movement for the browser's own. */
function stirPointer() {
  for (let times = 0; times < 2; times++) hover(document.body ?? document.documentElement);
}

/** @param {Element} field @param {string[]} types */
function announce(field, types) {
  for (const type of types) nativeDispatch.call(field, new Event(type, { bubbles: true, composed: true }));
}

/** @param {HTMLOptionElement} option */
function choose(option) {
  const select = option.closest("select");
  if (!select || option.selected) return;
  option.selected = true;
  announce(select, ["input", "change"]);
}

/** @type {WeakMap<Element, string[]>} the values that each slider has not had yet */
const stopsLeft = new WeakMap();

/** @param {HTMLInputElement} slider */
function slideOnward(slider) {
  const left = stopsLeft.get(slider) ?? stopsOf(slider).filter((it) => it !== slider.value);
  stopsLeft.set(slider, left.slice(1));
  if (!left.length) return;
  setValue(slider, left[0]);
  announce(slider, ["input", "change"]);
}

/** Through the native setter, which frameworks do not watch. @param {Element} field @param {string} value */
function setValue(field, value) {
  Object.getOwnPropertyDescriptor(Object.getPrototypeOf(field), "value")?.set?.call(field, value);
}

/** @param {Element} element */
function click(element) {
  if (element instanceof HTMLInputElement && element.type === "range") return slideOnward(element);
  sendPointer(element, ["pointerdown", "mousedown"]);
  // A dropdown that is built on a text field opens when the field gets the focus.
  if (element instanceof HTMLInputElement && element.type === "text") {
    for (const type of ["focus", "focusin"])
      nativeDispatch.call(element, new FocusEvent(type, { bubbles: type === "focusin", composed: true }));
  }
  sendPointer(element, ["pointerup", "mouseup", "click"]);
  if (wantsDoubleClick(element)) sendPointer(element, ["dblclick"]);
}

/** Enter the next page's number and send it. False if the control is no such pager. @param {Twin} twin */
function turnPageField(twin) {
  const pager = pageFieldOf(twin);
  if (!pager) return false;
  const next = Number(pager.field.value) + 1;
  if (!(next <= pager.last)) return true;
  if (pager.field === twin.element) fill(pager.field, `${next}\n`);
  else {
    setValue(pager.field, String(next));
    announce(pager.field, ["input", "change"]);
    click(targetOf(twin));
  }
  return true;
}

/** @param {Twin} twin @param {string} event */
export function fire(twin, event) {
  asReader(() => {
    if (event === "select") choose(/** @type {HTMLOptionElement} */ (twin.element));
    else if (event === "hover" && twin === rootTwin) stirPointer();
    else if (event === "hover") hover(twin.element);
    else if (!turnPageField(twin)) click(targetOf(twin));
  });
}

/** What the handlers of these events start is waited for. @param {() => unknown} send */
function asReader(send) {
  work.acting = true;
  resume(false);
  try {
    send();
  } finally {
    work.acting = false;
  }
}

/** @param {any} field @param {string} text */
export function fill(field, text) {
  if (field instanceof HTMLSelectElement) {
    filledFields.add(field);
    touch(field, restyled);
    const option = [...field.options].find((it) => it.value === text || it.text === text);
    return option && choose(option);
  }
  field.focus();
  setValue(field, text.replace(/\n$/, ""));
  announce(field, ["input", "keyup", "change"]);
  if (!text.endsWith("\n")) return;
  const enter = {
    key: "Enter",
    code: "Enter",
    keyCode: 13,
    which: 13,
    bubbles: true,
    cancelable: true,
    composed: true,
  };
  const unhandled = ["keydown", "keypress", "keyup"].map((type) =>
    nativeDispatch.call(field, new KeyboardEvent(type, enter)),
  );
  if (unhandled[0] && unhandled[1]) field.form?.requestSubmit();
}

/** @param {Twin} twin */
const scrollerOf = (twin) => (twin === rootTwin && document.scrollingElement) || twin.element;

/** @type {WeakMap<Element, "down" | "down, then up" | "up">} */
const directions = new WeakMap();

/** A chat starts at its end, and loads as the reader goes up. @param {Element} box */
function directionOf(box) {
  if (!directions.has(box)) {
    const startsLow = box.scrollTop > 0 || styleOf(box).flexDirection === "column-reverse";
    directions.set(box, startsLow ? "down, then up" : "down");
  }
  return directions.get(box);
}

/** Scroll by most of a screen, or else across. False at the end. @param {Element} box */
function scrollStep(box) {
  const { scrollTop: top, scrollLeft: left } = box;
  const sign = directionOf(box) === "up" ? -1 : 1;
  box.scrollTo({ top: top + sign * Math.max(20, box.clientHeight * 0.8), behavior: "instant" });
  if (box.scrollTop === top) box.scrollTo({ left: left + Math.max(20, box.clientWidth * 0.8), behavior: "instant" });
  return box.scrollTop !== top || box.scrollLeft !== left;
}

/** @type {WeakMap<Element, string>} how big each box was when it was last tried at its end */
const triedAtEnd = new WeakMap();

/** Turn the wheel over a box, or else press the down arrow. Returns whether the page reacted. @param {Twin} twin */
async function nudge(twin, /** @type {number} */ end) {
  const isPage = twin === rootTwin;
  const height = Math.min(innerHeight, isPage ? innerHeight : twin.element.clientHeight);
  const common = { bubbles: true, cancelable: true, composed: true, view: window };
  const target =
    (isPage && (document.elementFromPoint(innerWidth / 2, innerHeight / 2) ?? document.body)) || twin.element;
  const key = { ...common, key: "ArrowDown", code: "ArrowDown", keyCode: 40, which: 40 };
  const turnWheel = () => nativeDispatch.call(target, new WheelEvent("wheel", { ...common, deltaY: height * 0.8 }));
  const pressKey = () =>
    ["keydown", "keyup"].map((type) =>
      nativeDispatch.call((isPage && document.body) || target, new KeyboardEvent(type, key)),
    );
  for (const send of [turnWheel, pressKey]) {
    const before = mutations;
    skipMoment(); // such pages ignore input while they move
    asReader(send);
    const status = await settle(end - realNow(), false);
    takeMutations();
    if (status === "busy" || mutations !== before) return true;
  }
  return false;
}

/** @type {WeakMap<Element, string>} the attributes that a box's last nudge left on what it changed */
const lastNudges = new WeakMap();

/** A feed at its end may set the same style again at every turn of the wheel. @param {Twin} twin @param {number} end */
async function nudgeOn(twin, end) {
  if (!movesByScript(twin) || !(await nudge(twin, end))) return false;
  const look = [...restyled.keys()]
    .slice(0, 20)
    .map(({ element }) => `${attribute(element, "style")} ${attribute(element, "class")}`)
    .join();
  const hasMoved = reshaped.size > 0 || lastNudges.get(twin.element) !== look;
  lastNudges.set(twin.element, look);
  return hasMoved;
}

/** Scroll until the page reacts, or the time is up. Returns whether there may be further to go. */
export async function scrollUntilChange(
  /** @type {Twin} */ twin,
  /** @type {boolean} */ restart,
  /** @type {number} */ slice,
) {
  const box = scrollerOf(twin);
  const end = realNow() + slice;
  if (restart && directionOf(box) !== "down") directions.set(box, "down, then up");
  if (restart) {
    box.scrollTo({ top: 0, left: 0, behavior: "instant" });
    triedAtEnd.delete(box);
  }
  while (realNow() < end) {
    startSettling();
    if (await nudgeOn(twin, end)) {
      if (departure.leaving || reshaped.size) break;
      continue;
    }
    const before = `${box.scrollTop} ${box.scrollLeft}`;
    const hasMoved = scrollStep(box);
    if (!hasMoved) {
      // A list that grew too little to scroll, or is shorter than its box, still waits for an event.
      const size = `${box.scrollHeight} ${box.scrollWidth} ${work.size}`;
      if (triedAtEnd.get(box) === size) {
        if (directionOf(box) !== "down, then up") return false;
        directions.set(box, "up");
        continue;
      }
      triedAtEnd.set(box, size);
      if (watching.visibility && box.scrollTop > 0) {
        box.scrollTo({ top: box.scrollTop - box.clientHeight, behavior: "instant" });
        await nextFrame();
        box.scrollTo({ top: box.scrollHeight, behavior: "instant" });
      } else {
        nativeDispatch.call(twin === rootTwin ? document : box, new Event("scroll", { bubbles: twin === rootTwin }));
      }
    }
    await nextFrame();
    tickIntervals();
    if ((await settle(end - realNow(), false)) === "busy" || departure.leaving || reshaped.size) break;
    if (hasMoved && before === `${box.scrollTop} ${box.scrollLeft}`) return false; // a script holds it in place
  }
  return true;
}

/** Where real input would hit this control, and a click no other, in its frame. @param {Twin} twin */
export function aimAt(twin) {
  const scrolls = twin.offered?.has("scroll") && !twin.offered.has("click");
  if (scrolls) /** @type {HTMLElement | null} */ (document.activeElement)?.blur?.(); // or the keys would change its value
  if (twin === rootTwin) return [innerWidth / 2, innerHeight / 2];
  twin.element.scrollIntoView({ block: "center", behavior: "instant" });
  const box = twin.element.getBoundingClientRect();
  const point = [box.left + box.width / 2, box.top + box.height / 2];
  const hit = /** @type {Document} */ (twin.element.getRootNode()).elementFromPoint(point[0], point[1]);
  let above = (hit && twinOf.get(hit)) ?? null;
  while (above && above !== twin && !above.offered && !above.evidence?.excluded) above = above.parent;
  return above === twin || scrolls ? point : null;
}
