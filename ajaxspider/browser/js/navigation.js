// A navigation or popup is stopped and reported as a link. A postback or reload has no address, so it goes ahead.

import { CLICK, handled } from "./listeners.js";
import { listen, wrap } from "./natives.js";
import { takeBackSettings } from "./storage.js";
import { retired } from "./timers.js";
import { stir } from "./work.js";

export const departure = {
  /** @type {string[]} where the page tried to go since its last report */
  navigations: [],
  /** @type {string[]} what it tried to open in other windows */
  popups: [],
  leaving: false, // a navigation is going ahead
  exploring: false, // the first action has been fired
};

/** @param {string} url */
export const withoutHash = (url) => url.split("#")[0];

/** @param {any} event */
function onNavigate(event) {
  const url = event.destination.url;
  if (event.destination.sameDocument || !/^https?:/.test(location.href)) return;
  // A router leaves by itself when its last request fails, and would be handed the document of the tab's next page.
  if (retired) return event.preventDefault();
  takeBackSettings();
  // A script reloads the page to show what it has changed. A bare link or query to the page would show the same.
  const source = event.sourceElement;
  const isQuery = !!source && (source.localName === "form" || !!source.form);
  const isBare = (source?.localName === "a" || isQuery) && !(handled(source) & CLICK);
  const reloads = withoutHash(url) === withoutHash(location.href) && !isBare;
  if (event.formData || (departure.exploring ? reloads : window !== window.top)) {
    departure.leaving = true;
  } else {
    if (event.cancelable) event.preventDefault();
    if (event.downloadRequest === null || /^https?:/.test(url)) departure.navigations.push(url);
  }
  stir();
}

const navigationApi = /** @type {any} */ (window).navigation;
if (navigationApi) listen(navigationApi, "navigate", onNavigate);

/** @param {unknown} address */
export function offerPopup(address) {
  try {
    if (address) departure.popups.push(new URL(String(address), document.baseURI).href);
  } catch {
    // Not an address.
  }
}

// What lies behind this page in a warm tab's history is another page.
for (const method of ["back", "forward", "go"]) wrap(History.prototype, method, () => {});
for (const method of ["alert", "print", "close"]) wrap(window, method, () => {});
wrap(window, "confirm", () => false);
wrap(window, "prompt", () => null);

// Parting handlers only ask questions, send statistics or hang.
for (const type of ["beforeunload", "pagehide", "unload", "visibilitychange"]) {
  listen(window, type, (event) => event.stopImmediatePropagation(), true);
}
