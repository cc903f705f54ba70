// The builtins that the agent needs, taken before the page's own scripts can replace them.
// The files in this folder are modules. agent.py joins them into one script, so no two may declare the same name.

export const nativeSetTimeout = window.setTimeout.bind(window);
export const nativeClearTimeout = window.clearTimeout.bind(window);
export const nativeSetInterval = window.setInterval.bind(window);
export const nativeRequestFrame = window.requestAnimationFrame.bind(window);
export const nativeCancelFrame = window.cancelAnimationFrame.bind(window);
export const nativeListen = EventTarget.prototype.addEventListener;
export const nativeDispatch = EventTarget.prototype.dispatchEvent;
export const nativePost = MessagePort.prototype.postMessage;
export const nativeThen = Promise.prototype.then;
const nativeStringify = JSON.stringify;
export const functionSource = Function.prototype.toString;
export const styleOf = window.getComputedStyle.bind(window);
export const realNow = performance.now.bind(performance);
export const { apply, construct } = Reflect;

// A field named "firstChild" or "id" hides that property of its form, so the DOM is read through prototypes.
/** @param {object} prototype @param {string} property @returns {(node: Node) => any} */
function reader(prototype, property) {
  const get = Object.getOwnPropertyDescriptor(prototype, property)?.get;
  return get ? (node) => get.call(node) : (node) => /** @type {any} */ (node)[property];
}
export const firstChildOf = reader(Node.prototype, "firstChild");
export const nextSiblingOf = reader(Node.prototype, "nextSibling");
export const parentNodeOf = reader(Node.prototype, "parentNode");
export const nodeTypeOf = reader(Node.prototype, "nodeType");
export const tagOf = reader(Element.prototype, "localName");
export const { getAttribute, getAttributeNames, matches } = Element.prototype;

/** @param {Element} element @param {string} name */
export function attribute(element, name) {
  return getAttribute.call(element, name);
}

/**
 * Put `wrapper` in front of a method, if this browser has it.
 * @param {any} owner @param {string} method @param {(original: Function, self: any, args: any[]) => any} wrapper
 */
export function wrap(owner, method, wrapper) {
  if (owner?.[method]) owner[method] = new Proxy(owner[method], { apply: wrapper });
}

/** @param {EventTarget} target @param {string} type @param {(event: any) => void} listener */
export function listen(target, type, listener, capture = false) {
  nativeListen.call(target, type, listener, capture);
}

/** JSON without NUL and lone surrogates, and deaf to a toJSON that an old library put on every array. */
export function encode(/** @type {unknown} */ value) {
  const meddled = /** @type {any} */ ([]).toJSON;
  const json = !meddled
    ? nativeStringify(value)
    : nativeStringify(value, function (key) {
        return this[key];
      });
  if (!json.includes("\\u")) return json;
  return json.replace(/\\(\\|u0000|ud[89a-f]..)/g, (all, what) =>
    what === "\\" ? all : what === "u0000" ? "" : "\ufffd",
  );
}

/** @param {string} text @param {number} length */
export function shorten(text, length) {
  return text.replace(/\s+/g, " ").trim().slice(0, length);
}
