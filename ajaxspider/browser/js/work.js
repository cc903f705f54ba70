// Tells the work that an action started from the background: clocks, polling and animation loops.

import { realNow } from "./natives.js";

const MAX_LAPS = 30; // of a loop that keeps adding to the page
export const DOUBTFUL_AFTER = 500;

/** @typedef {{signature: string, background: boolean, laps: number, idle: number, size: number}} Job */

export const work = {
  background: false, // the code now running was started by a background job
  acting: false, // the code now running is a handler of our own event
  activity: 0, // rises whenever something happens that may lead to more
  messages: 0, // that the page has posted to itself during this action
  patient: false, // timers keep the real clock
  lazy: false, // the page loads code by import(), which only Python sees
  live: false, // the page has a socket, a stream or a long poll, whose answers only Python can wait for
  onSocket: false, // the code now running handles an event of a socket
  pauses: 0, // timers that have run and were long enough to be the page's own wish to wait
  size: 0, // nodes added to the page, less nodes removed
  /** @type {Map<string, Job>} the last job to finish, by signature */
  finished: new Map(),
  /** @type {(() => void) | null} */
  wake: null,
  takeMutations: () => {}, // set by mutations.js: changes made so far belong to the code that was running
};

export function stir() {
  work.activity++;
  if (work.wake) work.wake();
}

/** Forget the last action's loops, but for those that proved endless. */
export function beginAction() {
  work.messages = 0;
  for (const [signature, job] of work.finished) if (!job.background) work.finished.delete(signature);
}

/**
 * A timer or a task of a worker that repeats an earlier one is a lap of a loop.
 * After `patience` laps that add nothing, it is background.
 * @param {string} signature @param {number} patience @returns {Job}
 */
export function startJob(signature, patience) {
  const last = work.acting ? undefined : work.finished.get(signature);
  const job = { signature, background: work.background, laps: 0, idle: 0, size: work.size };
  if (last) {
    job.laps = last.laps + 1;
    job.idle = work.size > last.size ? 0 : last.idle + 1;
    job.background ||= last.background || job.idle >= patience || job.laps >= Math.max(patience, MAX_LAPS);
  }
  return job;
}

/** Call this just before the page's code hears that the job is done. @param {Job} job */
export function finishJob(job) {
  if (work.finished.size > 5000) work.finished.clear();
  work.finished.set(job.signature, job);
  resume(job.background);
}

let resumptions = 0;

/** What runs from here to the end of this task's promise callbacks is foreground or background. */
export function resume(/** @type {boolean} */ background) {
  if (background !== work.background) work.takeMutations();
  work.background = background;
  const ours = ++resumptions;
  if (!background) return stir();
  (async () => {
    for (let hop = 0; hop < 30; hop++) await null;
    if (ours !== resumptions) return;
    work.takeMutations();
    work.background = false;
  })();
}

/**
 * @typedef {object} Wait
 * @property {boolean} background what follows from it is background
 * @property {number} sureUntil the real time before which it is not given up, even if Python sees nothing under way
 * @property {() => void} release stops counting it
 * @property {() => void} end to be called just before the page's code hears that it is over
 */

/** @type {Set<Wait>} foreground requests, scripts and the like that are under way */
export const waits = new Set();

/** @param {() => void} [onEnd] @returns {Wait} */
export function beginWait(onEnd, background = work.background) {
  let isOver = false;
  const release = () => void (waits.delete(wait) && work.wake?.());
  const end = () => {
    if (isOver) return;
    isOver = true;
    release();
    onEnd?.();
    resume(wait.background);
  };
  const wait = { background, sureUntil: realNow() + DOUBTFUL_AFTER, release, end };
  if (!background) waits.add(wait);
  return wait;
}
