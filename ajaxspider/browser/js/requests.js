// Counts the page's requests and workers as pending work. Which requests are polls is for polling.py to say.

import { apply, construct, listen, nativeListen, nativeThen, realNow, wrap } from "./natives.js";
import { socketHooks } from "./sockets.js";
import { abortStream, openStream, relayEventSources, streamedResponses, withBody } from "./streams.js";
import { leaveLoop, LONGEST_TIMER, retired, runningTimer, SHORT_TIMER } from "./timers.js";
import { beginWait, DOUBTFUL_AFTER, resume, startJob, stir, waits, work } from "./work.js";
/** @import { Wait } from "./work.js" */

const IDLE_WORKER_LAPS = 3;

/**
 * @typedef {object} OpenRequest
 * @property {string} url
 * @property {Wait} wait
 * @property {"action" | "background" | "other"} cause
 * @property {boolean} [isHeld] Python keeps it back until the page has settled without it
 * @property {string} [loop] the signature of the timer that made it
 * @property {(id: number) => void} [stream] makes a fetch take its body from Python
 */

/** @type {Set<OpenRequest>} */
const openRequests = new Set();

/** @param {unknown} address */
function startRequest(address) {
  let url = String(address);
  try {
    url = new URL(url, document.baseURI).href.split("#")[0];
  } catch {
    // The browser will refuse it.
  }
  const cause = work.acting ? "action" : work.background ? "background" : "other";
  /** @type {OpenRequest} */
  const request = {
    url,
    cause,
    loop: runningTimer?.job.signature,
    wait: beginWait(() => openRequests.delete(request)),
  };
  openRequests.add(request);
  return request;
}

/** The latest, since Python asks as soon as it sees one. @param {string} url */
const requestTo = (url) => [...openRequests].reverse().find((request) => request.url === url);

/** @param {string} url */
export const causeOf = (url) => requestTo(url)?.cause ?? "other";

/**
 * Stop waiting for a request. Returns whether it is one that was counted.
 * @param {string} url
 * @param {boolean} background whether what follows from its answer, and the timer that made it, are background
 */
export function setAside(url, background) {
  const request = requestTo(url);
  if (!request) return false;
  request.wait.release();
  request.wait.background = background;
  request.isHeld = !background;
  if (background && request.loop) leaveLoop(request.loop);
  return true;
}

/** @param {string} url */
export function waitAgain(url) {
  const request = requestTo(url);
  if (!request) return;
  request.isHeld = false;
  waits.add(Object.assign(request.wait, { sureUntil: realNow() + DOUBTFUL_AFTER, background: false }));
}

export const hasOpenRequest = () => openRequests.size > 0;
export const hasHeldRequest = () => [...openRequests].some((request) => request.isHeld);

/** Returns whether the request can take its body piece by piece. @param {string} url @param {number} id */
export function streamInto(url, id) {
  const stream = requestTo(url)?.stream;
  stream?.(id);
  return !!stream;
}

/** @type {WeakSet<object>} fetched responses, and the streams and readers made of them: all that is sure to end */
const wholeBodies = new WeakSet();

wrap(window, "fetch", (original, _self, args) => {
  if (retired) return new Promise(() => {});
  const request = startRequest(args[0]?.url ?? args[0]);
  const signal = args[1]?.signal ?? args[0]?.signal;
  /** @type {ReadableStream | undefined} */
  let body;
  request.stream = (id) => {
    body = openStream(id);
    if (signal) listen(signal, "abort", () => abortStream(id, signal.reason));
  };
  const answered = (/** @type {Response} */ response) => {
    request.wait.end();
    if (body && response.ok) return withBody(response, body);
    wholeBodies.add(response);
    return response;
  };
  return nativeThen.call(apply(original, window, args), answered, (error) => {
    request.wait.end();
    throw error;
  });
});
relayEventSources(window.fetch);

/** @param {Function} original @param {any} self @param {any[]} args */
function awaitResult(original, self, args) {
  const promise = apply(original, self, args);
  if (typeof promise?.then !== "function" || streamedResponses.has(self)) return promise;
  const wait = beginWait();
  if (!(self instanceof Response)) wait.sureUntil += LONGEST_TIMER; // it is the browser's own work, which does end
  nativeThen.call(promise, wait.end, wait.end);
  return promise;
}

/** @type {[unknown, string][]} */
const PROMISING = [
  [Response.prototype, "json text arrayBuffer blob bytes formData"],
  [Blob.prototype, "text arrayBuffer bytes"],
  [
    window.SubtleCrypto?.prototype,
    "decrypt encrypt digest sign verify importKey exportKey generateKey deriveKey deriveBits wrapKey unwrapKey",
  ],
  [window.Permissions?.prototype, "query"],
  [window.CacheStorage?.prototype, "open match has keys"],
  [window.Cache?.prototype, "match put"],
  [window.WebAssembly, "compile instantiate compileStreaming instantiateStreaming"],
];
for (const [owner, methods] of PROMISING) for (const method of methods.split(" ")) wrap(owner, method, awaitResult);

/** @param {Function} original @param {any} self @param {any[]} args */
function passOnWholeness(original, self, args) {
  const made = apply(original, self, args);
  if (made && wholeBodies.has(self)) for (const each of [made].flat()) wholeBodies.add(each);
  return made;
}

// Frameworks read a body piece by piece, and show it when they have enough.
const bodyProperty = Object.getOwnPropertyDescriptor(Response.prototype, "body");
wrap(bodyProperty, "get", passOnWholeness);
if (bodyProperty) Reflect.defineProperty(Response.prototype, "body", bodyProperty);
wrap(Response.prototype, "clone", passOnWholeness);
for (const method of ["getReader", "pipeThrough", "tee"])
  wrap(window.ReadableStream?.prototype, method, passOnWholeness);
wrap(window.ReadableStreamDefaultReader?.prototype, "read", (original, reader, args) =>
  wholeBodies.has(reader) ? awaitResult(original, reader, args) : apply(original, reader, args),
);

/** @type {WeakMap<XMLHttpRequest, {url: string, end?: () => void}>} */
const openedRequests = new WeakMap();

wrap(XMLHttpRequest.prototype, "open", (original, request, args) => {
  const earlier = openedRequests.get(request);
  const end = () => request.readyState === 4 && openedRequests.get(request)?.end?.();
  if (earlier) earlier.end?.();
  else for (const type of ["readystatechange", "loadend"]) listen(request, type, end, true);
  openedRequests.set(request, { url: args[1] });
  return apply(original, request, args);
});

wrap(XMLHttpRequest.prototype, "send", (original, request, args) => {
  const opened = openedRequests.get(request);
  if (!opened || request.readyState !== 1) return apply(original, request, args);
  if (retired) return;
  opened.end = startRequest(opened.url).wait.end;
  try {
    apply(original, request, args);
  } catch (error) {
    opened.end();
    throw error;
  }
});

wrap(XMLHttpRequest.prototype, "abort", (original, request, args) => {
  openedRequests.get(request)?.end?.();
  return apply(original, request, args);
});

/** @param {EventTarget} target @param {string[]} types @param {Wait} wait */
function awaitEvent(target, types, wait = beginWait()) {
  for (const type of types) nativeListen.call(target, type, wait.end, { once: true });
  return target;
}

/** JSONP, code that is loaded on demand, and frames. @param {any} node */
export function awaitInserted(node) {
  const loads =
    node instanceof HTMLScriptElement
      ? /^$|script$|^module$/i.test(node.type) && !node.noModule
      : node instanceof HTMLIFrameElement;
  if (loads && /^http/.test(node.src) && !retired) awaitEvent(node, ["load", "error"], startRequest(node.src).wait);
}

wrap(window.IDBFactory?.prototype, "open", (original, self, args) =>
  awaitEvent(apply(original, self, args), ["success", "error", "blocked"]),
);
wrap(window.IDBDatabase?.prototype, "transaction", (original, self, args) =>
  awaitEvent(apply(original, self, args), ["complete", "abort"]),
);

export let hasWorkers = false;

/** @param {Worker} worker */
function awaitWorker(worker) {
  hasWorkers = true;
  const job = startJob("worker", IDLE_WORKER_LAPS);
  return awaitEvent(
    worker,
    ["message", "error"],
    beginWait(() => work.finished.set(job.signature, job), job.background),
  );
}

wrap(window.Worker?.prototype, "postMessage", (original, worker, args) => apply(original, awaitWorker(worker), args));
if (window.Worker) {
  window.Worker = new Proxy(Worker, {
    construct: (target, args, subclass) => awaitWorker(construct(target, args, subclass)),
  });
}

// UI frameworks slice their rendering into messages to themselves.
wrap(MessagePort.prototype, "postMessage", (original, port, args) => {
  if (!work.background && ++work.messages < 2000) stir();
  return apply(original, port, args);
});

socketHooks.noteUse = () => {
  work.live = true;
  work.wake?.();
  // A timer that sends again and again at a slow beat is a heartbeat.
  if (runningTimer?.job.laps && runningTimer.delay >= SHORT_TIMER) {
    leaveLoop(runningTimer.job.signature);
    resume(true);
  }
  return work.background;
};

socketHooks.runHandlers = (background, handlers) => {
  if (retired) return;
  resume(background);
  work.onSocket = true;
  handlers();
  work.onSocket = false;
};

// These would make connections that outlive the page, or that no page answers for.
for (const name of [
  "SharedWorker",
  "RTCPeerConnection",
  "webkitRTCPeerConnection",
  "WebTransport",
  "WebSocketStream",
]) {
  delete (/** @type {any} */ (window)[name]);
}
