// Waits until the work that an action started is done.

import { drawing, mustAskToDraw, nextFrame } from "./drawing.js";
import { moduleTimeLeft } from "./modules.js";
import { hasLoaded, watchDocument } from "./mutations.js";
import { apply, nativeClearTimeout, nativePost, nativeSetTimeout, realNow } from "./natives.js";
import { departure } from "./navigation.js";
import { hasHeldRequest, hasOpenRequest, hasWorkers } from "./requests.js";
import { isShown } from "./search.js";
import { needsBinding } from "./sockets.js";
import { lateTimers, LONGEST_TIMER, nextTimer, PAUSE, runEarly, SHORT_TIMER, timers } from "./timers.js";
import { beginAction, waits, work } from "./work.js";

const BUSY_PATIENCE = 10000;
const MAX_FRAMES = 30; // drawn for one action
const REAL_QUIET = 500; // without any work, before a patient page counts as quiet

let framesLeft = 0;
let busySince = 0;
/** @type {WeakSet<Element>} */
const alwaysBusy = new WeakSet();

const channel = new MessageChannel();
/** @type {(() => void)[]} */
const afterTask = [];
channel.port1.onmessage = () => afterTask.shift()?.();

/** @returns {Promise<void>} */
function nextTask() {
  return new Promise((resolve) => {
    afterTask.push(resolve);
    apply(nativePost, channel.port2, [0]);
  });
}

/** @param {number} limit @returns {Promise<void>} */
export function nextStir(limit) {
  return new Promise((resolve) => {
    const timeout = nativeSetTimeout(resolve, limit);
    work.wake = () => {
      work.wake = null;
      nativeClearTimeout(timeout);
      resolve();
    };
  });
}

/** Jump to the end of transitions: pages load their content when a panel has finished opening. */
function finishAnimations() {
  let found = false;
  for (const animation of document.getAnimations?.() ?? []) {
    const end = Number(animation.effect?.getComputedTiming().endTime);
    if (animation.playState !== "running" || !animation.playbackRate || !(end <= LONGEST_TIMER)) continue;
    animation.finish();
    found = true;
  }
  return found;
}

function isBusy() {
  const busy = [...document.querySelectorAll('[aria-busy="true"]')].filter((it) => !alwaysBusy.has(it) && isShown(it));
  if (!busy.length) busySince = 0;
  else if (!busySince) busySince = realNow();
  else if (realNow() - busySince > Math.min(BUSY_PATIENCE, patience))
    for (const element of busy) alwaysBusy.add(element);
  return busy.length > 0;
}

let patience = BUSY_PATIENCE;

/** @param {number} limit milliseconds for which an element that is marked busy is waited for */
export function startLoading(limit) {
  patience = limit;
  drawing.wanted ||= work.patient;
  framesLeft = MAX_FRAMES;
}

export function startSettling() {
  beginAction();
  framesLeft = MAX_FRAMES;
}

/** Whether work may be under way that only Python can see: modules, other frames' requests, answers on a socket. */
const hasUnseenWork = () => work.lazy || work.live || hasWorkers || window.length > 0 || window !== window.top;

let lastActivity = { count: 0, at: 0 };

/** For how much longer a patient page has to stay as it is. */
function quietTimeLeft() {
  if (lastActivity.count !== work.activity) lastActivity = { count: work.activity, at: realNow() };
  return work.patient ? lastActivity.at + REAL_QUIET - realNow() : 0;
}

const BARE_PAGE = 100; // characters, as in inspection.py
let hasRunLate = false;

/** Whether a page that has just loaded has nothing to show, and a timer that may bring it. */
function waitsForLateTimer() {
  if (!lateTimers.size || hasRunLate || departure.exploring || work.live || window !== window.top) return false;
  if (hasOpenRequest()) return false; // the timer may be its time-out
  const size = (/** @type {Element | null} */ it) => /** @type {HTMLElement} */ (it)?.innerText?.trim().length ?? 0;
  const menus = [
    ...document.querySelectorAll(":is(header, nav, footer, aside):not(:is(header, nav, footer, aside) *)"),
  ];
  return menus.reduce((rest, it) => rest - size(it), size(document.body)) < BARE_PAGE;
}

function runLateTimer() {
  const [first] = [...lateTimers.values()].sort((a, b) => a.due - b.due);
  hasRunLate = true;
  first.job.background = false;
  runEarly(first);
}

let longAllowed = false; // as it was when settling last answered "asks"

/**
 * "later" means that only long timers are left. What is on the page should be read before they run, because some
 * take text away again; `long` lets the first of them run.
 * "asks" means that Python has to wait for the work that only it can see, and then call `proceed`.
 * "connects" means that a socket needs the function through which it calls Python.
 * @param {number} slice milliseconds after which to answer "busy", so that Python knows that the page is alive
 * @param {boolean} long
 * @param {"unknown" | "done"} [unseen] the state of that work; left out between the steps of a scroll
 * @returns {Promise<"quiet" | "later" | "busy" | "leaving" | "draw" | "asks" | "connects">}
 */
export async function settle(slice, long, unseen) {
  const end = realNow() + slice;
  for (let left; ; ) {
    const activity = work.activity;
    await nextTask();
    watchDocument();
    if (departure.leaving) return "leaving";
    if (mustAskToDraw()) return "draw";
    if (unseen && needsBinding()) return "connects";
    if (realNow() > end) return "busy";
    if (waits.size || !hasLoaded()) {
      unseen &&= "unknown";
      await nextStir(end - realNow());
      continue;
    }
    if (activity !== work.activity) continue;
    const timer = nextTimer(long ? LONGEST_TIMER : SHORT_TIMER);
    longAllowed = long;
    if (timer && work.patient) {
      await nextStir(Math.min(PAUSE, end - realNow()));
      long &&= timer.delay <= SHORT_TIMER || [...timers.values()].includes(timer);
    } else if (timer) {
      if (unseen === "unknown" && timer.delay >= PAUSE && hasUnseenWork()) return "asks";
      unseen &&= "unknown";
      long &&= timer.delay <= SHORT_TIMER;
      runEarly(timer);
    } else if (framesLeft > 0 && (drawing.frameNeeded = finishAnimations() || drawing.frameNeeded)) {
      if (mustAskToDraw()) return "draw";
      framesLeft--;
      await nextFrame();
    } else if (!hasHeldRequest() && isBusy()) {
      if (timers.size) long = true;
      else await nextStir(Math.min(250, end - realNow()));
    } else if (unseen && (left = Math.max(quietTimeLeft(), moduleTimeLeft())) > 0) {
      await nextStir(Math.min(left, end - realNow()));
    } else if (unseen && !timers.size && waitsForLateTimer()) {
      if (!long) return "later";
      runLateTimer();
    } else {
      return unseen === "unknown" && work.live ? "asks" : timers.size ? "later" : "quiet";
    }
  }
}

/** Go on after "asks". @param {number} slice @param {boolean} isDone */
export const proceed = (slice, isDone) => settle(slice, longAllowed, isDone ? "done" : "unknown");
