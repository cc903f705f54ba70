// Lets the page's timers run early, and moves its clock to match, so that nothing is waited for by sleeping.

import { drawing } from "./drawing.js";
import { noteError } from "./health.js";
import {
  apply,
  construct,
  functionSource,
  nativeCancelFrame,
  nativeClearTimeout,
  nativeRequestFrame,
  nativeSetInterval,
  nativeSetTimeout,
  realNow,
  wrap,
} from "./natives.js";
import { finishJob, startJob, stir, work } from "./work.js";
/** @import { Job } from "./work.js" */

export const SHORT_TIMER = 1000;
export const LONGEST_TIMER = 10000; // later than this, a timer is a time-out or a keep-alive and not part of an action
const LATE_TIMER = 30000; // no reader waits longer for a page that shows nothing
export const PAUSE = 100; // a timer this long may be a time-out, or the pause between two polls
const FRAME = 16;
const IDLE_TICKS = 20;
const IDLE_FRAMES = 90;
const IDLE_REAL_TIME = 3000; // for which a loop that adds nothing is followed on the real clock

/** @typedef {{job: Job, delay: number, due: number, ownDue: number, stillBefore: number, run: () => void}} Timer */

/** @type {Map<number, Timer>} foreground timers by id; animation frames have negative ids */
export const timers = new Map();
/** @type {Timer | null} */
export let runningTimer = null;
/** @type {Map<number, Timer>} those that are too long to be waited for, unless the page is empty without them */
export const lateTimers = new Map();
let skew = 0;
export let retired = false;

const pageNow = () => realNow() + skew;

let stillSince = 0;
let stillTotal = 0;

/** For how long, in all, the page's requests have been waiting for the host's pace. */
const timeStill = () => stillTotal + (stillSince && realNow() - stillSince);
const ownNow = () => realNow() - timeStill();

/** Timers stand still. `Date` goes on, since a page may sign its requests with it. @param {boolean} still */
export function standStill(still) {
  stillTotal = timeStill();
  stillSince = still ? realNow() : 0;
}

/** A timer of our own that does not count the time stood still. Returns the function that cancels it. */
export function afterOwnTime(/** @type {number} */ wait, /** @type {() => void} */ callback) {
  const due = ownNow() + wait;
  const check = () => {
    if (retired) return;
    if (due - ownNow() <= 1) callback();
    else id = nativeSetTimeout(check, Math.max(due - ownNow(), stillSince ? PAUSE : 0));
  };
  let id = nativeSetTimeout(check, wait);
  return () => nativeClearTimeout(id);
}

/** What is left of a timer's delay when the browser fires it. @param {Timer} timer */
function timeLeft(timer) {
  return timer.delay > FRAME && timeStill() > timer.stillBefore ? timer.ownDue - ownNow() : 0;
}

/** @type {Map<number, () => void>} how to cancel each timer that has been put off */
const postponed = new Map();

/** A loop of timers has proved to be polling or a heartbeat. @param {string} signature */
export function leaveLoop(signature) {
  const last = work.finished.get(signature);
  if (last) last.background = true;
  for (const [id, { job }] of timers) if (job.signature === signature && timers.delete(id)) job.background = true;
}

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
  // A socket's handlers set watchdogs and reconnections, which must not come before their time.
  job.background ||= delay > (work.onSocket && !work.patient ? SHORT_TIMER : LONGEST_TIMER);
  const timer = { job, delay, due: pageNow() + delay, ownDue: ownNow() + delay, stillBefore: timeStill(), run };
  if (!job.background) timers.set(id, timer);
  return timer;
}

/** @param {number} id @param {Timer} timer @param {Function} callback @param {any[]} args */
function runTimer(id, timer, callback, args) {
  timers.delete(id);
  if (retired) return;
  if (timer.delay >= PAUSE) work.pauses++;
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
    cancelTimer(id);
    runTimer(id, timer, callback, args);
  };
  const id = nativeSetTimeout(
    () => (timeLeft(timer) > 1 ? postponed.set(id, afterOwnTime(timeLeft(timer), run)) : run()),
    wait,
  );
  const timer = addTimer(id, callback, Number(wait) || 0, IDLE_TICKS, run);
  const isLate = !work.background && timer.delay > LONGEST_TIMER && timer.delay <= LATE_TIMER;
  // A page that refreshes itself would only be loaded again and again.
  if (isLate && !/location|reload|refresh/i.test(`${timer.job.signature} ${callback === handler ? "" : handler}`))
    lateTimers.set(id, timer);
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
  const id = nativeSetInterval(() => timeLeft(timer) > 1 || run(), wait);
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

/** @param {number} id */
function cancelTimer(id) {
  postponed.get(id)?.();
  for (const known of [timers, lateTimers, intervals, postponed]) known.delete(id);
  nativeClearTimeout(id);
}

// The id is read as the browser reads it, since pages keep ids in attributes.
for (const method of ["clearTimeout", "clearInterval"])
  wrap(window, method, (_original, _self, [id]) => cancelTimer(id | 0));

wrap(window, "requestAnimationFrame", (_original, _self, [callback]) => {
  const run = () => {
    nativeCancelFrame(id);
    runTimer(-id, timer, callback, [pageNow()]);
  };
  const id = nativeRequestFrame(run);
  const timer = addTimer(-id, callback, FRAME, IDLE_FRAMES, run);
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
const nativeDateNow = Date.now;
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
