// Notices when a page depends on being drawn, which it is not at first: see window.py.

const drawing = { wanted: false, asked: false };
let frameNeeded = false;

/** True once, when Python has to be asked to draw this page. */
function mustAskToDraw() {
  if (drawing.asked || !(drawing.wanted || frameNeeded)) return false;
  return (drawing.asked = frameNeeded = true);
}

/** Scroll, resize, intersection and transition events are sent when a frame is drawn. @returns {Promise<void>} */
function nextFrame() {
  frameNeeded = false;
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
for (const [name, value] of Object.entries({ hidden: false, webkitHidden: false, visibilityState: "visible", webkitVisibilityState: "visible" })) {
  Reflect.defineProperty(Document.prototype, name, { get: () => value, configurable: true, enumerable: true });
}
wrap(Document.prototype, "hasFocus", () => true);
