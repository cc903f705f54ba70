// Notices when a page depends on being drawn, which it is not at first: see Window in tab.py.

import { apply, nativeClearTimeout, nativeRequestFrame, nativeSetTimeout, wrap } from "./natives.js";

export const drawing = {
  wanted: false, // the page animates something
  asked: false,
  frameNeeded: false, // an observer of the page has something to hear at the next frame
};

/** True once, when Python has to be asked to draw this page. */
export function mustAskToDraw() {
  if (drawing.asked || !(drawing.wanted || drawing.frameNeeded)) return false;
  return (drawing.asked = drawing.frameNeeded = true);
}

/** Scroll, resize, intersection and transition events are sent when a frame is drawn. @returns {Promise<void>} */
export function nextFrame() {
  drawing.frameNeeded = false;
  return new Promise((resolve) => {
    // A frame that is out of sight is never drawn.
    const fallback = nativeSetTimeout(resolve, window === window.top ? 1000 : 100);
    nativeRequestFrame(() => {
      nativeClearTimeout(fallback);
      nativeSetTimeout(resolve);
    });
  });
}

wrap(Element.prototype, "animate", (original, element, args) => {
  drawing.wanted = true;
  return apply(original, element, args);
});

// Pages put off their loading while they are hidden.
for (const [name, value] of Object.entries({
  hidden: false,
  webkitHidden: false,
  visibilityState: "visible",
  webkitVisibilityState: "visible",
})) {
  Reflect.defineProperty(Document.prototype, name, { get: () => value, configurable: true, enumerable: true });
}
wrap(Document.prototype, "hasFocus", () => true);
