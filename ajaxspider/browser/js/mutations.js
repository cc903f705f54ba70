// Watches the document, and marks the twins of the elements that change.

import { drawing } from "./drawing.js";
import { watching } from "./listeners.js";
import { listen, parentNodeOf } from "./natives.js";
import { awaitInserted } from "./requests.js";
import { reshaped, restyled, rootTwin, touch } from "./twins.js";
import { stir, work } from "./work.js";

export let mutations = 0;
export const observer = new MutationObserver(noteMutations);
work.takeMutations = takeMutations;

/** @param {Document | ShadowRoot} root */
export function watchChanges(root) {
  observer.observe(root, { childList: true, subtree: true, characterData: true, attributes: true });
}

/** @type {Document | null} */
let loaded = null;

/** A late document.write opens the document again, and nothing may ever close it. */
export function hasLoaded() {
  if (document.readyState === "complete") loaded = document;
  return loaded === document;
}

/** @type {Document | null} */
let watched = null;

/** A frame's first real document takes over the window of its blank one, and this agent with it. */
export function watchDocument() {
  if (watched === document) return;
  watched = document;
  watchChanges(document);
  listen(document, "readystatechange", () => {
    hasLoaded();
    stir();
  });
}

export function takeMutations() {
  noteMutations(observer.takeRecords());
}

/** @param {MutationRecord[]} records */
function noteMutations(records) {
  if (!records.length) return;
  for (const record of records) {
    if (record.type === "childList") work.size += record.addedNodes.length - record.removedNodes.length;
    if (document.readyState !== "loading") record.addedNodes.forEach(awaitInserted);
    if (!rootTwin) continue;
    if (record.type === "attributes") touch(record.target, restyled);
    else if (record.type === "characterData") touch(parentNodeOf(record.target), reshaped);
    else
      touch(
        record.target,
        reshaped,
        record.nextSibling || record.removedNodes.length ? undefined : record.addedNodes[0],
      );
  }
  if (work.background) return work.wake?.();
  mutations++;
  drawing.frameNeeded ||= watching.visibility || watching.size;
  stir();
}
