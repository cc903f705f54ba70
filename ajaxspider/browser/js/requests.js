// Counts the page's requests and workers as pending work, and keeps polling from crowding out the rest.

import { apply, construct, listen, nativeListen, nativeThen, wrap } from "./natives.js";
import { nativeDateNow, retired, runningTimer } from "./timers.js";
import { startJob, stir, track, work } from "./work.js";
/** @import { Job } from "./work.js" */

const IDLE_POLLS = 3;
const MAX_BACKGROUND_REQUESTS = 20;

let backgroundRequests = 0;
/** @type {Set<string>} */
export const refusedSockets = new Set();

/** Random figures and the present time go. Any other long figure may be an id. @param {string} address */
function withoutCacheBusters(address) {
  return address
    .replace(/0\.\d{6,}|\b(?:_|r|rnd|rand|random|nocache)=\d{6,}/g, "")
    .replace(/(?<!\d)(\d{10})(?:\d{3})?(?:\.\d+)?(?!\d)/g, (all, seconds) => (Math.abs(seconds - nativeDateNow() / 1000) < 3600 ? "" : all));
}

/** Null for a request that should not be sent. @param {unknown} url @param {unknown} body */
function startRequest(url, body) {
  const address = `${url} ${typeof body === "string" || body instanceof URLSearchParams ? body : ""}`;
  const job = startJob(withoutCacheBusters(address), IDLE_POLLS);
  if (job.background && runningTimer) runningTimer.job.background = true;
  return retired || (job.background && ++backgroundRequests > MAX_BACKGROUND_REQUESTS) ? null : job;
}

/** @param {Promise<unknown>} promise @param {Job} job */
function trackPromise(promise, job) {
  const end = track(job);
  nativeThen.call(promise, end, end);
  return promise;
}

wrap(window, "fetch", (original, _self, args) => {
  const job = startRequest(args[0]?.url ?? args[0], args[1]?.body);
  return job ? trackPromise(apply(original, window, args), job) : new Promise(() => {});
});

/** @param {Function} original @param {unknown} self @param {any[]} args */
function trackRead(original, self, args) {
  const job = { signature: "", background: work.background, laps: 0, idle: 0, size: 0 };
  return trackPromise(apply(original, self, args), job);
}
for (const method of ["json", "text", "arrayBuffer", "blob"]) wrap(Response.prototype, method, trackRead);
for (const method of ["text", "arrayBuffer"]) wrap(Blob.prototype, method, trackRead);
for (const method of ["decrypt", "digest", "importKey"]) wrap(window.SubtleCrypto?.prototype, method, trackRead);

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
  const job = startRequest(opened.url, args[0]);
  if (!job) return;
  opened.end = track(job);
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

/** @type {Set<() => void>} the ends of waits for events that may never come */
export const doubtfulWaits = new Set();

/** @param {EventTarget} target @param {string[]} types @param {Job | null} job */
function awaitEvent(target, types, job) {
  if (!job) return;
  const finish = track(job);
  const end = () => doubtfulWaits.delete(end) && finish();
  doubtfulWaits.add(end);
  for (const type of types) nativeListen.call(target, type, end, { once: true });
}

/** JSONP, code that is loaded on demand, and frames. @param {any} node */
export function awaitInserted(node) {
  const loads = node instanceof HTMLScriptElement ? /^$|script$|^module$/i.test(node.type) && !node.noModule : node instanceof HTMLIFrameElement;
  if (loads && /^http/.test(node.src)) awaitEvent(node, ["load", "error"], startRequest(node.src, null));
}

/** @param {string} name @param {(made: any, args: any[]) => void} notice */
function wrapConstructor(name, notice) {
  const globals = /** @type {any} */ (window);
  if (!globals[name]) return;
  globals[name] = new Proxy(globals[name], {
    construct(target, args, subclass) {
      const made = construct(target, args, subclass);
      notice(made, args);
      return made;
    },
  });
}

export let hasWorkers = false;

/** @param {Worker} worker */
function awaitWorker(worker) {
  hasWorkers = true;
  awaitEvent(worker, ["message", "error"], startJob("worker", IDLE_POLLS));
}

wrap(window.Worker?.prototype, "postMessage", (original, worker, args) => {
  awaitWorker(worker);
  return apply(original, worker, args);
});
wrapConstructor("Worker", awaitWorker);
wrapConstructor("EventSource", (source, [url]) => awaitEvent(source, ["error"], startRequest(url, null)));

// UI frameworks slice their rendering into messages to themselves.
wrap(MessagePort.prototype, "postMessage", (original, port, args) => {
  if (!work.background && ++work.messages < 2000) stir();
  return apply(original, port, args);
});

// A socket cannot connect, as the browser has no network of its own. The user should hear of it.
wrapConstructor("WebSocket", (_socket, [url]) => refusedSockets.add(String(url)));

// These would make requests that outlive the page, or that no page answers for.
for (const name of ["SharedWorker", "RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport"]) {
  delete (/** @type {any} */ (window)[name]);
}
