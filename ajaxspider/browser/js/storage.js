// Keeps a setting that an action saves in localStorage to its own page. All tabs share that storage, so a language, a
// currency or a layout would otherwise change every later page. Other entries are shared: a frame may need them.

import { apply, wrap } from "./natives.js";
import { SESSION_TOKEN } from "./preferences.js";

const SETTING =
  /lang|locale|i18n|currency|theme|skin|layout|(view|display|list)[-_]?(mode|type|style)|^(view|units?)$/i;
const SETTING_VALUE = /^"?([a-z]{2}[-_][A-Z]{2}|en|zh|grid|list|compact|dark|light)"?$/;
const SETTING_FIELDS = /"(lang(uage)?|locale|currency|theme|layout)":"[^"]*"/g;
const storagePrototype = window.Storage?.prototype;
const { getItem, setItem, removeItem } = storagePrototype ?? {};

/** @type {Map<string, string>} what only this page sees */
const ownEntries = new Map();
/** @type {Map<string, string> | null} the shared settings before the explorer's latest action, if there was one */
let settingsBefore = null;

function localStore() {
  try {
    return window.localStorage ?? null;
  } catch {
    return null; // a sandboxed page has none
  }
}

/** @param {string} key @returns {string} */
const sharedEntry = (key) => apply(getItem, localStore(), [key]) ?? "";

/** An application may keep all its state in one entry. @param {string} key @param {string} value */
function changesSetting(key, value) {
  if (SETTING.test(key) || SETTING_VALUE.test(value)) return !SESSION_TOKEN.test(value);
  const fields = value.match(SETTING_FIELDS);
  return fields !== null && String(fields) !== String(sharedEntry(key).match(SETTING_FIELDS) ?? fields);
}

function sharedSettings() {
  const keys = Object.keys(localStore() ?? {}).filter((key) => SETTING.test(key));
  return new Map(keys.map((key) => [key, sharedEntry(key)]));
}

/** Call this before an action. @param {boolean} isOurs it is the explorer's, and no step of the user's */
export function watchSettings(isOurs) {
  settingsBefore = isOurs ? sharedSettings() : null;
}

/** A script may also assign to an entry. That cannot be watched, so such a setting is taken back afterwards. */
export function takeBackSettings() {
  for (const [key, value] of settingsBefore ? sharedSettings() : []) {
    const before = settingsBefore?.get(key);
    if (value === before || !changesSetting(key, value)) continue;
    ownEntries.set(key, value);
    apply(before === undefined ? removeItem : setItem, localStore(), [key, before]);
  }
}

wrap(storagePrototype, "setItem", (original, store, args) => {
  if (store !== localStore()) return apply(original, store, args);
  const [key, value] = args.map(String);
  if (settingsBefore && changesSetting(key, value)) return void ownEntries.set(key, value);
  ownEntries.delete(key);
  return apply(original, store, args);
});
wrap(storagePrototype, "removeItem", (original, store, args) => {
  if (store === localStore()) ownEntries.delete(String(args[0]));
  return apply(original, store, args);
});
wrap(
  storagePrototype,
  "getItem",
  (original, store, args) =>
    (store === localStore() ? ownEntries.get(String(args[0])) : null) ?? apply(original, store, args),
);
