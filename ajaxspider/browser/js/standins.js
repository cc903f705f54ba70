// A stand-in for the answer to a request that was not sent. It has whatever field the page asks for, and notes its use.

import { apply } from "./natives.js";

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {boolean} inList it belongs to an item of a list
 * @property {boolean} isUsed the page has done more than fetch it: made text of it, gone through it, or looked for keys
 *
 * @typedef {object} StandIn
 * @property {string} mark the start of the text of each of its fields, which goes on with the field's index
 * @property {Record<string, unknown>} statuses the values that say that all went well
 * @property {Field[]} fields the first is the answer as a whole, once it has been parsed
 * @property {WeakRef<object>[]} objects
 */

const DEEPEST = 7; // below this a field is plain text, so that a renderer which descends into lists comes to an end
const MAX_FIELDS = 2000;
// Promises, frameworks and error handlers ask for these, and must not find them.
const ABSENT = /^(then|err(ors?)?|exception|nodeType|window|jquery|_is\w*|__.*|\$.*|@@.*)$/;

/** @param {StandIn} standIn @returns {any} */
export function makeField(standIn, name = "", inList = false, isItem = false, depth = 0) {
  const field = { name, inList, isUsed: false };
  const text = `${standIn.mark}n${standIn.fields.push(field) - 1}z`;
  if (depth >= DEEPEST || standIn.fields.length > MAX_FIELDS) return text;
  /** @template T @param {T} result */
  const used = (result) => {
    field.isUsed = true;
    return result;
  };
  const asText = () => used(text);
  /** @type {Map<PropertyKey, unknown>} */
  const children = new Map();
  // A renderer takes any list apart by itself, so an item counts only if the page goes through it or into it.
  let isListed = false;
  const child = (/** @type {string} */ key) => {
    if (!children.has(key)) {
      const made =
        key === "0"
          ? makeField(standIn, name, inList || isListed, true, depth + 1)
          : makeField(standIn, key, inList || isItem, false, depth + 1);
      children.set(key, made);
    }
    return children.get(key);
  };
  // It is a list of one item, an object and a text all at once.
  const made = new Proxy([0], {
    get(list, key) {
      if (children.has(key)) return children.get(key);
      if (key === Symbol.toPrimitive || key === "toString" || key === "toJSON") return asText;
      isListed ||= key === Symbol.iterator || key === "map" || key === "forEach" || key === "join";
      if (typeof key === "symbol" || key === "constructor") return Reflect.get(list, key);
      if (ABSENT.test(key) || /^[1-9]\d*$/.test(key)) return undefined;
      if (!inList && depth < 2 && Object.hasOwn(standIn.statuses, key)) {
        standIn.fields.push({ name: key, inList, isUsed: false });
        return standIn.statuses[key];
      }
      if (key === "length" || (key in list && key !== "0" && !["entries", "values", "keys"].includes(key))) {
        return used(Reflect.get(list, key));
      }
      const method = key === "link" || key === "sub" ? undefined : /** @type {any} */ (text)[key];
      if (typeof method === "function") return (/** @type {any[]} */ ...args) => apply(method, asText(), args);
      return /^to[A-Z]/.test(key) ? asText : child(key);
    },
    set: (_list, key, value) => key === "length" || !!children.set(key, value),
    has: (list, key) => used(key in list),
    ownKeys: (list) => used(Reflect.ownKeys(list)),
  });
  if (globalThis.WeakRef) standIn.objects.push(new WeakRef(made));
  else field.isUsed = true;
  return made;
}
