// What Python calls. Answers are JSON text, in the shape of agent.py's Report.

import { aimAt, fill, fire, scrollUntilChange } from "./actions.js";
import { pageAddress } from "./evidence.js";
import { noteElements, takeErrors, undefinedElements } from "./health.js";
import { hasPasswordField, isMirrored, makePatch, mutations, observer, startMirror, takeMutations, twinOf, twins, watchDocument } from "./mirror.js";
import { encode, matches } from "./natives.js";
import { departure } from "./navigation.js";
import { doubtfulWaits, hasWorkers, refusedSockets } from "./requests.js";
import { matchingRules, selectorRules, setRules } from "./rules.js";
import { isShown, noteFired, search } from "./search.js";
import { hasServiceWorker } from "./serviceworkers.js";
import { nextStir, settle, startLoading, startSettling } from "./settle.js";
import { retirePage, skipMoment } from "./timers.js";
import { work } from "./work.js";
/** @import { Twin } from "./mirror.js" */

const SLICE = 500;

let mutationsBefore = 0;
let acted = { missing: false, moved: false };

/** @param {string} status */
function report(status) {
  if (status !== "quiet" && status !== "later") return encode({ status });
  const patch = makePatch();
  const { nodes, edits, root } = patch;
  const page = { url: pageAddress(), title: document.title, size: twins.size, password: hasPasswordField, changed: mutations !== mutationsBefore, workers: hasWorkers };
  noteElements(patch.built);
  const health = { errors: takeErrors(), undefined: undefinedElements(), service_worker: hasServiceWorker };
  const answer = encode({ status, nodes, edits, root, ...page, ...health, ...acted, ...search(patch), navigations: departure.navigations.splice(0), popups: departure.popups.splice(0), sockets: [...refusedSockets] });
  mutationsBefore = mutations;
  acted = { missing: false, moved: false };
  refusedSockets.clear();
  return answer;
}

/** @param {Twin | undefined} twin */
function prepare(twin) {
  takeMutations();
  startSettling();
  departure.exploring = true;
  noteFired(twin ?? null);
  mutationsBefore = mutations;
  acted = { missing: !twin?.element.isConnected, moved: false };
  return acted.missing ? undefined : twin;
}

/** Looks in shadow roots too. @param {string} selector */
function find(selector) {
  for (const twin of twins.values()) if (matches.call(twin.element, selector)) return twin;
  return undefined;
}

const agent = {
  /** @param {{firstId: number, maxNodes: number, patience: number, patient?: boolean, scripted: boolean, rules: typeof selectorRules}} settings */
  start(settings) {
    work.patient = !!settings.patient;
    startMirror(settings.firstId, settings.maxNodes);
    setRules(settings.rules);
    startLoading(settings.patience);
    return settings.scripted ? agent.settle(false) : report("quiet");
  },

  /** @param {boolean} long @param {boolean} idle no request has been under way for a while */
  async settle(long, idle = false) {
    if (idle) for (const end of doubtfulWaits) end();
    return report(isMirrored() ? await settle(SLICE, long) : "new");
  },

  /** The navigation that was announced has been refused. */
  stay() {
    departure.leaving = false;
    return agent.settle(false);
  },

  /** What is there now, finished or not. */
  snapshot: () => report(isMirrored() ? "quiet" : "new"),

  /** @param {number} id @param {string} event @param {boolean} restart */
  async act(id, event, restart) {
    const twin = prepare(twins.get(id));
    if (twin && event === "scroll") acted.moved = await scrollUntilChange(twin, restart, SLICE);
    else if (twin) fire(twin, event);
    return agent.settle(false);
  },

  /** @param {string} selector @param {string} event @param {string | null} text */
  async step(selector, event, text) {
    const found = find(selector);
    const rejected = found && (found.evidence?.excluded || matchingRules(found).some((index) => !selectorRules[index].accept));
    const twin = prepare(rejected ? undefined : found);
    if (twin && text !== null) fill(twin.element, text);
    else if (twin && event === "scroll") await scrollUntilChange(twin, false, SLICE);
    else if (twin) fire(twin, event);
    return agent.settle(false);
  },

  /** @param {string} selector */
  async waitFor(selector) {
    if (!find(selector)) await nextStir(SLICE);
    return agent.settle(true);
  },

  /** @param {string} selector */
  has: (selector) => !!find(selector),

  /** Those of these elements that a reader can see. @param {number[]} ids */
  shown(ids) {
    return ids.filter((id) => {
      const twin = twins.get(id);
      return twin && isShown(twin.element);
    });
  },

  /** Let a moment pass on the page's clock, for a control that ignores clicks in quick succession. */
  pause: skipMoment,

  /** Get ready for a real click, and say where. @param {number} id */
  aim(id) {
    const twin = prepare(twins.get(id));
    return twin ? aimAt(twin) : null;
  },

  /** @param {Element} element */
  idOf: (element) => twinOf.get(element)?.id ?? null,

  /** Fall silent, and leave nothing for the next page of this tab. */
  retire() {
    retirePage();
    observer.disconnect();
    window.name = "";
    try {
      sessionStorage.clear();
    } catch {
      // A sandboxed page has none.
    }
  },
};

Object.defineProperty(window, "__ajaxspider", { value: Object.freeze(agent) });
watchDocument();
