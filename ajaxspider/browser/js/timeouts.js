// The time-outs that the browser keeps for a page. Like its timers, they do not count waits for the host's pace.

import { apply, wrap } from "./natives.js";
import { afterOwnTime } from "./timers.js";

wrap(window.AbortSignal, "timeout", (_original, _self, [wait]) => {
  const controller = new AbortController();
  afterOwnTime(Number(wait), () => controller.abort(new DOMException("signal timed out", "TimeoutError")));
  return controller.signal;
});

const nativeTimeout = Object.getOwnPropertyDescriptor(XMLHttpRequest.prototype, "timeout");
/** @type {WeakMap<XMLHttpRequest, {limit: number, isSent: boolean, cancel?: () => void}>} */
const requestLimits = new WeakMap();

/** @param {XMLHttpRequest} request */
function limitOf(request) {
  const known = requestLimits.get(request) ?? { limit: 0, isSent: false };
  requestLimits.set(request, known);
  return known;
}

/** The browser counts from the request's start, so a limit of 1 ms makes it time out at once. */
function armTimeout(/** @type {XMLHttpRequest} */ request) {
  const known = limitOf(request);
  known.cancel?.();
  if (!known.limit || !known.isSent) return;
  nativeTimeout?.set?.call(request, 0);
  known.cancel = afterOwnTime(known.limit, () => nativeTimeout?.set?.call(request, 1));
}

if (nativeTimeout?.set) {
  Object.defineProperty(XMLHttpRequest.prototype, "timeout", {
    ...nativeTimeout,
    get() {
      return limitOf(this).limit;
    },
    set(limit) {
      limitOf(this).limit = limit >>> 0;
      armTimeout(this);
    },
  });
  wrap(XMLHttpRequest.prototype, "send", (original, request, args) => {
    const known = limitOf(request);
    if (known.cancel) nativeTimeout.set?.call(request, 0);
    known.isSent = true;
    armTimeout(request);
    return apply(original, request, args);
  });
}
