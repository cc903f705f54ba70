// No window is ever opened. One with an address becomes a link. One that a script writes or a form posts to becomes a frame.

import { apply, attribute, listen, nativeSetTimeout, wrap } from "./natives.js";
import { offerPopup } from "./navigation.js";
import { beginWait } from "./work.js";

const MAX_WINDOWS = 10; // older ones have been read, and would count towards the page's limit of frames
const POST_GRACE = 300; // ms in which a form's request leaves; from then on the gate waits for it

/** @type {HTMLIFrameElement[]} */
const windowFrames = [];
let windowsOpened = 0;

/** @param {string} name */
function frameFor(name) {
  const known = windowFrames.find((frame) => frame.name === name && frame.isConnected);
  if (known) return known;
  const frame = /** @type {HTMLIFrameElement} */ (document.createElementNS("http://www.w3.org/1999/xhtml", "iframe"));
  frame.name = name;
  (document.body ?? document.documentElement).append(frame);
  if (frame.contentWindow) frame.contentWindow.opener = window;
  if (windowFrames.push(frame) > MAX_WINDOWS) windowFrames.shift()?.remove();
  return frame;
}

/** @param {unknown} target */
const windowName = (target) =>
  !target || /^_blank$/i.test(String(target)) ? `window-${++windowsOpened}` : String(target);

wrap(window, "open", (_original, _self, [address, target]) => {
  const name = windowName(target);
  /** @returns {any} */
  const inner = () => frameFor(name).contentWindow;
  // Pages often open a blank window first, and send it somewhere when their request returns.
  const go = (/** @type {unknown} */ to) =>
    /^blob:/.test(String(to)) ? (frameFor(name).src = String(to)) : offerPopup(to);
  const place = Object.defineProperty({ assign: go, replace: go }, "href", { set: go });
  /** @type {Record<string | symbol, unknown>} what needs no frame */
  const own = { location: place, opener: window, closed: false, name, then: undefined };
  for (const method of ["close", "focus", "blur", "print", "postMessage", "moveTo", "resizeTo"]) own[method] = () => {};
  go(address);
  return new Proxy(own, {
    get(_own, key) {
      if (key in own) return own[key];
      const value = inner()[key];
      return typeof value === "function" && !value.prototype ? value.bind(inner()) : value;
    },
    set(_own, key, value) {
      if (key === "location") go(value);
      else (key in own ? own : inner())[key] = value;
      return true;
    },
  });
});

/** Whether a form's target is a window that would have to be opened. @param {string} target */
function isNewWindow(target) {
  if (!target || /^_(self|parent|top)$/i.test(target) || target === window.name) return false;
  if (window !== window.top && target.toLowerCase() !== "_blank") return false; // it may name a neighbouring frame
  const frame = document.querySelector(`:is(iframe, frame)[name="${CSS.escape(target)}"]`);
  return !frame || windowFrames.includes(/** @type {HTMLIFrameElement} */ (frame));
}

/** @param {HTMLFormElement} form @param {Element | null} submitter */
function retarget(form, submitter) {
  const [owner, key] = submitter?.hasAttribute("formtarget") ? [submitter, "formtarget"] : [form, "target"];
  const written = attribute(owner, key);
  const target = written ?? document.querySelector("base[target]")?.getAttribute("target") ?? "";
  if (!isNewWindow(target)) return;
  const method = (submitter && attribute(submitter, "formmethod")) ?? attribute(form, "method");
  const frame = method?.toLowerCase() === "post" ? frameFor(windowName(target)) : null;
  const { setAttribute, removeAttribute } = Element.prototype;
  setAttribute.call(owner, key, frame ? frame.name : "_self"); // a GET has an address, and so becomes a link
  nativeSetTimeout(() =>
    written === null ? removeAttribute.call(owner, key) : setAttribute.call(owner, key, written),
  );
  if (frame) {
    const { end } = beginWait();
    listen(frame, "load", end);
    nativeSetTimeout(end, POST_GRACE);
  }
}

listen(window, "submit", (event) => event.defaultPrevented || retarget(event.target, event.submitter));
wrap(HTMLFormElement.prototype, "submit", (original, form, args) => {
  retarget(form, null);
  return apply(original, form, args);
});
