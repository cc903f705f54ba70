// What Python calls. Answers are JSON text, in the shape of agent.py's Report.

// Modules run in the order of their imports. Two of these wrap XMLHttpRequest, and the later one is called first.
import "./timeouts.js";
import "./requests.js";
import "./windows.js";
import "./permissions.js";
import { aimAt, fill, fire, scrollUntilChange } from "./actions.js";
import { clickAll, opened } from "./batches.js";
import { beginDryRun, dryRunFindings } from "./dryrun.js";
import { pageAddress } from "./evidence.js";
import { noteElements, takeErrors, undefinedElements } from "./health.js";
import { hasPasswordField, isMirrored, makePatch, startMirror } from "./mirror.js";
import { mutations, observer, takeMutations, watchDocument } from "./mutations.js";
import { twinOf, twins } from "./twins.js";
import { encode, matches, realNow } from "./natives.js";
import { departure } from "./navigation.js";
import { causeOf, hasWorkers, setAside, streamInto, waitAgain } from "./requests.js";
import { matchingRules, selectorRules, setRules } from "./rules.js";
import { isShown, noteFired, search } from "./search.js";
import { hasServiceWorker } from "./serviceworkers.js";
import { nextStir, proceed, settle, startLoading, startSettling } from "./settle.js";
import { failUnboundSockets, socketEvent, takeBinding } from "./sockets.js";
import { takeBackSettings, watchSettings } from "./storage.js";
import { feedStream } from "./streams.js";
import { retirePage, skipMoment, standStill } from "./timers.js";
import { undoCookies, watchCookies } from "./preferences.js";
import { noteVisibleText, switchedText } from "./visible.js";
import { waits, work } from "./work.js";
/** @import { Twin } from "./twins.js" */

const SLICE = 500;

let mutationsBefore = 0;
let acted = { missing: false, moved: false };

/** @param {string} status */
function report(status) {
  if (status !== "quiet" && status !== "later") return encode({ status });
  takeBackSettings();
  const patch = makePatch();
  const { nodes, edits, root } = patch;
  const page = {
    url: pageAddress(),
    title: document.title,
    size: twins.size,
    password: hasPasswordField,
    changed: mutations !== mutationsBefore,
    workers: hasWorkers,
  };
  noteElements(patch.built);
  const health = { errors: takeErrors(), undefined: undefinedElements(), service_worker: hasServiceWorker };
  const answer = encode({
    status,
    nodes,
    edits,
    root,
    ...page,
    ...health,
    ...acted,
    ...search(patch),
    navigations: departure.navigations.splice(0),
    popups: departure.popups.splice(0),
  });
  mutationsBefore = mutations;
  acted = { missing: false, moved: false };
  return answer;
}

/** @param {Twin | undefined} twin */
function prepare(twin, isUsersStep = false) {
  takeMutations();
  startSettling();
  departure.exploring = true;
  noteFired(twin ? [twin] : []);
  noteVisibleText(twin?.element);
  watchCookies(twin?.id ?? 0);
  watchSettings(!isUsersStep);
  mutationsBefore = mutations;
  acted = { missing: !twin?.element.isConnected, moved: false };
  return acted.missing ? undefined : twin;
}

/** Looks in shadow roots too. @param {string} selector */
function find(selector) {
  for (const twin of twins.values()) if (matches.call(twin.element, selector)) return twin;
  return undefined;
}

/** Figures are left out, since clocks and tickers change them all the time. */
function digestOfText() {
  const text = (document.body?.textContent ?? "").replace(/\d/g, "");
  let digest = 0;
  for (let at = 0; at < text.length; at++) digest = (digest * 31 + text.charCodeAt(at)) | 0;
  return digest;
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
    // Some events never come, such as an answer from a worker that gives none.
    if (idle) for (const wait of waits) if (realNow() > wait.sureUntil) wait.release();
    return report(isMirrored() ? await settle(SLICE, long, "unknown") : "new");
  },

  /** @param {boolean} isDone the work that only Python can see */
  proceed: async (isDone) => report(isMirrored() ? await proceed(SLICE, isDone) : "new"),

  connect() {
    takeBinding();
    failUnboundSockets();
    return agent.settle(false);
  },

  /** What only Python knows of the page. @param {{lazy?: boolean, live?: boolean, still?: boolean}} conditions */
  learn({ lazy, live, still }) {
    work.lazy ||= !!lazy;
    work.live ||= !!live;
    standStill(!!still);
  },

  /** The facts by which polling.py judges a request that repeats an earlier one. @param {string} url */
  about: (url) => ({ size: work.size, pauses: work.pauses, cause: causeOf(url) }),

  /** Shows whether a message has changed the page. */
  looks: () => ({ size: work.size, text: digestOfText() }),

  setAside,
  waitAgain,
  streamInto,
  feedStream,
  socketEvent,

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

  /** Click several controls in one task, so that the page is drawn once for all. @param {number[]} ids */
  actOnAll(ids) {
    prepare(twins.get(ids[ids.length - 1]));
    clickAll(ids.flatMap((id) => twins.get(id) ?? []));
    return agent.settle(false);
  },

  opened,

  /** @param {string} selector @param {string} event @param {string | null} text */
  async step(selector, event, text) {
    const found = find(selector);
    const rejected =
      found && (found.evidence?.excluded || matchingRules(found).some((index) => !selectorRules[index].accept));
    const twin = prepare(rejected ? undefined : found, true);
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

  beginDryRun,

  /** Python settles only the main frame during a dry run. */
  async dryRunFindings() {
    await settle(4 * SLICE, false);
    return dryRunFindings();
  },

  switchedText,
  undoCookies,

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
