// The builtins that the agent needs, taken before the page's own scripts can replace them.
// All files in this folder are joined into one function, in the order given in agent.py.

const nativeSetTimeout = window.setTimeout.bind(window);
const nativeClearTimeout = window.clearTimeout.bind(window);
const nativeSetInterval = window.setInterval.bind(window);
const nativeRequestFrame = window.requestAnimationFrame.bind(window);
const nativeCancelFrame = window.cancelAnimationFrame.bind(window);
const nativeListen = EventTarget.prototype.addEventListener;
const nativeDispatch = EventTarget.prototype.dispatchEvent;
const nativePost = MessagePort.prototype.postMessage;
const nativeThen = Promise.prototype.then;
const nativeStringify = JSON.stringify;
const functionSource = Function.prototype.toString;
const styleOf = window.getComputedStyle.bind(window);
const realNow = performance.now.bind(performance);
const { apply, construct } = Reflect;

// A field named "firstChild" or "id" hides that property of its form, so the DOM is read through prototypes.
/** @param {object} prototype @param {string} property @returns {(node: Node) => any} */
function reader(prototype, property) {
  const get = Object.getOwnPropertyDescriptor(prototype, property)?.get;
  return get ? (node) => get.call(node) : (node) => /** @type {any} */ (node)[property];
}
const firstChildOf = reader(Node.prototype, "firstChild");
const nextSiblingOf = reader(Node.prototype, "nextSibling");
const parentNodeOf = reader(Node.prototype, "parentNode");
const nodeTypeOf = reader(Node.prototype, "nodeType");
const tagOf = reader(Element.prototype, "localName");
const { getAttribute, getAttributeNames, matches } = Element.prototype;

/** @param {Element} element @param {string} name */
function attribute(element, name) {
  return getAttribute.call(element, name);
}

/**
 * Put `wrapper` in front of a method, if this browser has it.
 * @param {any} owner @param {string} method @param {(original: Function, self: any, args: any[]) => any} wrapper
 */
function wrap(owner, method, wrapper) {
  if (owner && owner[method]) owner[method] = new Proxy(owner[method], { apply: wrapper });
}

/** @param {EventTarget} target @param {string} type @param {(event: any) => void} listener */
function listen(target, type, listener, capture = false) {
  nativeListen.call(target, type, listener, capture);
}

/** JSON without NUL and lone surrogates, and deaf to a toJSON that an old library put on every array. */
function encode(/** @type {unknown} */ value) {
  const meddled = /** @type {any} */ ([]).toJSON;
  const json = !meddled
    ? nativeStringify(value)
    : nativeStringify(value, function (key) {
        return this[key];
      });
  if (!json.includes("\\u")) return json;
  return json.replace(/\\(\\|u0000|ud[89a-f]..)/g, (all, what) => (what === "\\" ? all : what === "u0000" ? "" : "\ufffd"));
}

/** @param {string} text @param {number} length */
function shorten(text, length) {
  return text.replace(/\s+/g, " ").trim().slice(0, length);
}
