// Lets the page's timers run early, and moves its clock to match, so that nothing is waited for by sleeping.

import { drawing } from "./drawing.js";
import { noteError } from "./health.js";
import { apply, construct, functionSource, nativeCancelFrame, nativeClearTimeout, nativeRequestFrame, nativeSetInterval, nativeSetTimeout, realNow, wrap } from "./natives.js";
import { finishJob, startJob, stir, work } from "./work.js";
/** @import { Job } from "./work.js" */

export const SHORT_TIMER = 1000;
export const LONGEST_TIMER = 10000; // later than this, a timer is a time-out or a keep-alive and not part of an action
const IDLE_TICKS = 20;
const IDLE_FRAMES = 90;
const IDLE_REAL_TIME = 3000; // for which a loop that adds nothing is followed on the real clock

/** @typedef {{job: Job, delay: number, due: number, run: () => void}} Timer */

/** @type {Map<number, Timer>} foreground timers by id; animation frames have negative ids */
export const timers = new Map();
/** @type {Timer | null} */
export let runningTimer = null;
let skew = 0;
export let retired = false;

const pageNow = () => realNow() + skew;

/** Let a moment pass on the page's clock. */
export function skipMoment() {
  skew += SHORT_TIMER;
}

/** From here on the page's timers do not run, and its requests are not sent. */
export function retirePage() {
  retired = true;
}

/** @param {number} id @param {Function} callback @param {number} delay @param {number} patience @param {() => void} run */
function addTimer(id, callback, delay, patience, run) {
  if (work.patient) patience = Math.min(patience, Math.ceil(IDLE_REAL_TIME / delay));
  const job = startJob(delay + functionSource.call(callback).slice(0, 200), patience);
  const timer = { job, delay, due: pageNow() + delay, run };
  if (!job.background && delay <= LONGEST_TIMER) timers.set(id, timer);
  return timer;
}

/** @param {number} id @param {Timer} timer @param {Function} callback @param {any[]} args */
function runTimer(id, timer, callback, args) {
  timers.delete(id);
  if (retired) return;
  finishJob(timer.job);
  runningTimer = timer;
  try {
    apply(callback, window, args);
  } finally {
    runningTimer = null;
  }
}

/** A timer may be given source text. @param {any} handler @returns {Function} */
function callable(handler) {
  return typeof handler === "function" ? handler : () => nativeSetTimeout(handler) && stir();
}

wrap(window, "setTimeout", (_original, _self, [handler, wait, ...args]) => {
  const callback = callable(handler);
  const run = () => {
    nativeClearTimeout(id);
    runTimer(id, timer, callback, args);
  };
  const id = nativeSetTimeout(run, wait);
  const timer = addTimer(id, callback, Number(wait) || 0, IDLE_TICKS, run);
  return id;
});

wrap(window, "setInterval", (_original, _self, [handler, wait, ...args]) => {
  const callback = callable(handler);
  const delay = Number(wait) || 0;
  const arm = () => addTimer(id, callback, delay, delay < 50 ? IDLE_FRAMES : IDLE_TICKS, run);
  const run = () => {
    try {
      runTimer(id, timer, callback, args);
    } finally {
      if (intervals.has(id)) timer = arm();
    }
  };
  const id = nativeSetInterval(run, wait);
  intervals.set(id, () => timer);
  let timer = arm();
  return id;
});

/** @type {Map<number, () => Timer>} the next tick of each */
const intervals = new Map();

/** Many pages only note that they were scrolled, and look a few times a second at what has come into view. */
export function tickIntervals() {
  for (const [id, nextTick] of [...intervals]) {
    const timer = nextTick();
    if (!timer.job.background || timer.delay < 50 || timer.delay > 500) continue;
    timer.job.background = false;
    if (work.patient) timers.set(id, timer);
    else runEarly(timer);
  }
}

for (const method of ["clearTimeout", "clearInterval"]) {
  wrap(window, method, (_original, _self, [id]) => {
    id |= 0; // as the browser reads it: pages keep ids in attributes
    timers.delete(id);
    intervals.delete(id);
    nativeClearTimeout(id);
  });
}

wrap(window, "requestAnimationFrame", (_original, _self, [callback]) => {
  const run = () => {
    nativeCancelFrame(id);
    runTimer(-id, timer, callback, [pageNow()]);
  };
  const id = nativeRequestFrame(run);
  const timer = addTimer(-id, callback, 16, IDLE_FRAMES, run);
  drawing.wanted ||= timer.job.background || work.patient; // it will not be run early
  return id;
});

wrap(window, "cancelAnimationFrame", (_original, _self, [id]) => {
  timers.delete(-(id | 0));
  nativeCancelFrame(id);
});

wrap(window, "requestIdleCallback", (_original, _self, [callback]) =>
  window.setTimeout(callback, 1, { didTimeout: false, timeRemaining: () => 50 }),
);
wrap(window, "cancelIdleCallback", (_original, _self, [id]) => window.clearTimeout(id));

// Debouncing and animation libraries check the clock when their timer fires.
export const nativeDateNow = Date.now;
Date.now = () => nativeDateNow() + Math.ceil(skew);
performance.now = pageNow;
/** @type {any} */ (window).Date = new Proxy(Date, {
  construct: (target, args, subclass) => construct(target, args.length ? args : [Date.now()], subclass),
});
Date.prototype.constructor = Date;

/** The foreground timer that is due first, among those no longer than `longest`. @param {number} longest */
export function nextTimer(longest) {
  let first = null;
  for (const timer of timers.values()) if (timer.delay <= longest && (!first || timer.due < first.due)) first = timer;
  return first;
}

/** @param {Timer} timer */
export function runEarly(timer) {
  // Long timers leave the clock alone: a page that signs its requests with the time must not drift far.
  if (timer.delay <= SHORT_TIMER) skew += Math.max(0, timer.due - pageNow());
  try {
    timer.run();
  } catch (error) {
    noteError(error);
  }
}
