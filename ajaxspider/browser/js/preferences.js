// Remembers the cookies that an action's scripts set, so that they can be taken back. A site may copy such a cookie
// into the account at the next request.

import { apply } from "./natives.js";

export const SESSION_TOKEN = /[A-Za-z\d]{20}/; // a login that a script has renewed must stay

const cookieProperty = Object.getOwnPropertyDescriptor(Document.prototype, "cookie");
/** @type {Map<number, Map<string, string>>} for the latest controls, the lines that restore each cookie */
const cookieUndos = new Map();
/** @type {Map<string, string> | null} */
let currentUndos = null;

/** @param {string} line */
function noteCookie(line) {
  const [pair, ...attributes] = line.split(";");
  const name = pair.split("=")[0].trim();
  if (!currentUndos || currentUndos.has(name) || SESSION_TOKEN.test(pair)) return;
  const before = document.cookie.split("; ").find((cookie) => cookie.startsWith(`${name}=`));
  const scope = attributes.filter((attribute) => !/^\s*(expires|max-age)=/i.test(attribute));
  currentUndos.set(name, [before ?? `${name}=; max-age=0`, ...scope].join(";"));
}

if (cookieProperty?.set && cookieProperty.configurable) {
  const set = new Proxy(cookieProperty.set, {
    apply(original, self, args) {
      noteCookie(String(args[0]));
      return apply(original, self, args);
    },
  });
  Object.defineProperty(Document.prototype, "cookie", { ...cookieProperty, set });
}

/** Call this just before a control is fired. @param {number} id */
export function watchCookies(id) {
  // The request to undo one action's cookies may come just after the next action has begun.
  for (const old of [...cookieUndos.keys()].slice(0, -1)) cookieUndos.delete(old);
  currentUndos = cookieUndos.get(id) ?? new Map();
  cookieUndos.delete(id);
  cookieUndos.set(id, currentUndos);
}

/** @param {number} id */
export function undoCookies(id) {
  for (const line of cookieUndos.get(id)?.values() ?? [])
    if (cookieProperty?.set) apply(cookieProperty.set, document, [line]);
  cookieUndos.get(id)?.clear();
}
