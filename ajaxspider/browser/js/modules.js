// import() cannot be wrapped, and a module that the browser has in memory makes no request that Python could see.
// So a page with lazy code is given a moment after each script, and longer while it is still blank.

import { realNow } from "./natives.js";
import { departure } from "./navigation.js";
import { work } from "./work.js";

const AFTER_SCRIPT = 50;
const WHILE_BLANK = 2000;
const BLANK_CHARACTERS = 20;
const NativeObserver = window.PerformanceObserver;

/** @type {PerformanceObserver | undefined} */
let scriptObserver;
let lastScriptAt = 0;

/** @param {any[]} entries */
function noteScripts(entries) {
  for (const entry of entries)
    if (entry.initiatorType === "script") lastScriptAt = Math.max(lastScriptAt, entry.responseEnd, entry.startTime);
}

/** For how many more milliseconds a module may be about to run. */
export function moduleTimeLeft() {
  if (!work.lazy || !NativeObserver?.supportedEntryTypes?.includes("resource")) return 0;
  if (!scriptObserver) {
    scriptObserver = new NativeObserver((list) => noteScripts(list.getEntries()));
    scriptObserver.observe({ type: "resource", buffered: true });
    lastScriptAt = realNow(); // a module that arrived long ago may only just have run, and called import()
  }
  noteScripts(scriptObserver.takeRecords());
  const since = realNow() - lastScriptAt;
  if (!lastScriptAt || since >= WHILE_BLANK) return 0;
  const isBlank =
    !departure.exploring && window === window.top && (document.body?.innerText ?? "").trim().length < BLANK_CHARACTERS;
  return isBlank ? AFTER_SCRIPT : AFTER_SCRIPT - since;
}
