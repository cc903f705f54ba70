// A WebSocket whose connection is made by Python, since the browser has no network of its own.
// Workers get this file too, so it imports nothing.

const BINDING = "__ajaxspiderSend"; // agent.py has the same name
const [CONNECTING, OPEN, CLOSING, CLOSED] = [0, 1, 2, 3];
const { stringify: messageText } = JSON;
const { addEventListener: addListener, dispatchEvent: dispatchTo } = EventTarget.prototype;

/** How sockets count as the page's work. requests.js fills these in. In a worker they stay as they are. */
export const socketHooks = {
  /** Hears that the page opens a socket or sends on one, and says whether it does so in the background. */
  noteUse: () => false,
  /** @type {(background: boolean, handlers: () => void) => void} */
  runHandlers: (_background, handlers) => handlers(),
};

/** @type {((text: string) => void) | undefined} */
let sendToPython;
/** @type {string[]} */
const unsentMessages = [];

/** Take the function that Python has put among the globals, so that the page cannot call it. */
export function takeBinding() {
  const globals = /** @type {any} */ (globalThis);
  sendToPython = globals[BINDING] ?? sendToPython;
  delete globals[BINDING];
  if (sendToPython) for (const text of unsentMessages.splice(0)) sendToPython(text);
}

/** Whether a socket is waiting for Python to put that function there. */
export const needsBinding = () => unsentMessages.length > 0;

/** In a browser that cannot call Python, sockets fail. */
export function failUnboundSockets() {
  if (unsentMessages.splice(0).length)
    for (const id of [...openSockets.keys()]) socketEvent(id, "close", "", true, 1006);
}

/** @param {object} message in the shape of agent.py's SocketCall */
function postToPython(message) {
  const text = messageText({ __proto__: null, ...message });
  if (sendToPython) sendToPython(text);
  else unsentMessages.push(text);
}

/** @param {Uint8Array} bytes */
function toBase64(bytes) {
  let text = "";
  for (let at = 0; at < bytes.length; at += 8192) text += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return btoa(text);
}

/** @param {string} base64 */
export function fromBase64(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/**
 * Give a class that stands in for a builtin its name, its numbered states, and properties such as `onopen`.
 * @param {any} made @param {string} name @param {string[]} states @param {string[]} types of events
 */
export function standIn(made, name, states, types) {
  for (const owner of [made, made.prototype])
    for (const [value, state] of states.entries()) Object.defineProperty(owner, state, { value });
  Object.defineProperty(made, "name", { value: name });
  Object.defineProperty(made.prototype, Symbol.toStringTag, { value: name });
  for (const type of types) {
    const handlers = new WeakMap();
    Object.defineProperty(made.prototype, `on${type}`, {
      configurable: true,
      get() {
        return handlers.get(this) ?? null;
      },
      set(handler) {
        if (!handlers.has(this)) addListener.call(this, type, (event) => handlers.get(this)?.call(this, event));
        handlers.set(this, typeof handler === "function" ? handler : null);
      },
    });
  }
  /** @type {any} */ (globalThis)[name] = made;
}

/** @type {Map<number, RelayedSocket>} */
const openSockets = new Map();
let socketsMade = 0;

class RelayedSocket extends EventTarget {
  #id = ++socketsMade;
  /** @type {Promise<unknown> | null} set while a Blob is being read, so that later messages keep their order */
  #backlog = null;
  readyState = CONNECTING;
  binaryType = "blob";
  bufferedAmount = 0;
  extensions = "";
  protocol = "";

  /** @param {string | URL} url @param {string | string[]} protocols */
  constructor(url, protocols = []) {
    super();
    const address = new URL(
      url,
      globalThis.document?.baseURI ?? (location.protocol === "blob:" ? location.origin : location.href),
    );
    this.url = address.href.replace(/^http/, "ws");
    if (!/^wss?:/.test(this.url) || address.hash) throw new DOMException(`The URL '${url}' is invalid.`, "SyntaxError");
    openSockets.set(this.#id, this);
    this.#post({
      call: "open",
      url: this.url,
      protocols: String(protocols),
      background: socketHooks.noteUse(),
    });
  }

  /** @param {any} data */
  send(data) {
    if (this.readyState === CONNECTING) throw new DOMException("Still in CONNECTING state.", "InvalidStateError");
    if (this.readyState !== OPEN) return;
    const call = { call: "send", background: socketHooks.noteUse() };
    const binary = (/** @type {Uint8Array} */ bytes) => ({ ...call, binary: toBase64(bytes) });
    if (data instanceof Blob) this.#post(data.arrayBuffer().then((buffer) => binary(new Uint8Array(buffer))));
    else if (data instanceof ArrayBuffer) this.#post(binary(new Uint8Array(data)));
    else if (ArrayBuffer.isView(data))
      this.#post(binary(new Uint8Array(data.buffer, data.byteOffset, data.byteLength)));
    else this.#post({ ...call, text: String(data).replace(/\p{Surrogate}/gu, "\ufffd") });
  }

  close() {
    if (this.readyState >= CLOSING) return;
    this.readyState = CLOSING;
    this.#post({ call: "close" });
  }

  /** @param {object} message or the promise of one */
  #post(message) {
    const send = (/** @type {object} */ ready) => postToPython({ id: this.#id, ...ready });
    if (!this.#backlog && !("then" in message)) return send(message);
    const backlog = (this.#backlog = Promise.all([message, this.#backlog]).then(([ready]) => {
      send(ready);
      if (this.#backlog === backlog) this.#backlog = null;
    }));
  }
}

standIn(RelayedSocket, "WebSocket", ["CONNECTING", "OPEN", "CLOSING", "CLOSED"], ["open", "message", "error", "close"]);

/**
 * Python tells what has happened to a socket. `value` is the subprotocol, the message, or the reason for closing.
 * @param {number} id @param {"open" | "text" | "binary" | "close"} type @param {string} value @param {boolean} background
 */
export function socketEvent(id, type, value, background, code = 0) {
  const socket = openSockets.get(id);
  if (!socket || (socket.readyState === CLOSING && type !== "close")) return;
  /** @type {Event[]} */
  const events = [];
  if (type === "open") {
    Object.assign(socket, { readyState: OPEN, protocol: value });
    events.push(new Event("open"));
  } else if (type === "close") {
    openSockets.delete(id);
    socket.readyState = CLOSED;
    const wasClean = code !== 1006;
    if (!wasClean) events.push(new Event("error"));
    events.push(new CloseEvent("close", { code, reason: value, wasClean }));
  } else {
    const bytes = type === "binary" && fromBase64(value);
    const data = !bytes ? value : socket.binaryType === "blob" ? new Blob([bytes]) : bytes.buffer;
    events.push(new MessageEvent("message", { data, origin: new URL(socket.url).origin }));
  }
  socketHooks.runHandlers(background, () => {
    for (const event of events) dispatchTo.call(socket, event);
  });
}

takeBinding();
