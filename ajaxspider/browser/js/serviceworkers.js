// A service worker would outlive its page and make requests that no page answers for, so none is ever started.
// The page gets a registration whose worker is active and controls nothing, as on a reader's first visit.

import { wrap } from "./natives.js";

export let hasServiceWorker = false;

/** @type {(registration: object) => void} */
let announceReady = () => {};
const readyRegistration = new Promise((resolve) => (announceReady = resolve));

/** @param {string} script @param {string | undefined} scope */
function idleRegistration(script, scope) {
  const scriptURL = new URL(script, document.baseURI).href;
  const registration = Object.assign(new EventTarget(), {
    scope: scope ? new URL(scope, document.baseURI).href : new URL(".", scriptURL).href,
    installing: null,
    waiting: null,
    active: Object.assign(new EventTarget(), { scriptURL, state: "activated", postMessage() {} }),
    pushManager: { getSubscription: async () => null, permissionState: async () => "denied" },
    update: async () => registration,
    unregister: async () => true,
  });
  return registration;
}

const containerPrototype = window.ServiceWorkerContainer?.prototype;
wrap(containerPrototype, "register", async (_original, _self, [script, options]) => {
  const registration = idleRegistration(String(script), options?.scope);
  hasServiceWorker = true;
  announceReady(registration);
  return registration;
});
if (containerPrototype)
  Reflect.defineProperty(containerPrototype, "ready", { get: () => readyRegistration, configurable: true });
