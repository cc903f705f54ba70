// Lets an answer flow into the page while it is still arriving. The browser itself takes a body only in one piece.

import { apply, nativeDispatch } from "./natives.js";
import { fromBase64, standIn } from "./sockets.js";
import { afterOwnTime, LONGEST_TIMER } from "./timers.js";
import { resume } from "./work.js";

const RECONNECT_AFTER = 3000;
const pageTimeout = window.setTimeout; // as timers.js has wrapped it, so that it counts as the page's work

/** @type {Map<number, ReadableStreamDefaultController>} */
const streamFeeds = new Map();
/** @type {WeakSet<object>} responses whose body may never end */
export const streamedResponses = new WeakSet();

/** @param {number} id */
export function openStream(id) {
  return new ReadableStream({
    start: (feed) => void streamFeeds.set(id, feed),
    cancel: () => void streamFeeds.delete(id),
  });
}

/** @param {Response} head @param {ReadableStream} body */
export function withBody(head, body) {
  const response = new Response(body, { status: head.status, statusText: head.statusText, headers: head.headers });
  streamedResponses.add(response);
  return Object.defineProperties(response, { url: { value: head.url }, type: { value: head.type } });
}

/**
 * Returns whether the page still reads the stream.
 * @param {number} id @param {string | null} base64 null at its end @param {boolean} background
 */
export function feedStream(id, base64, background) {
  const feed = streamFeeds.get(id);
  if (!feed) return false;
  resume(background);
  if (base64 !== null) feed.enqueue(fromBase64(base64));
  else if (streamFeeds.delete(id)) feed.close();
  return true;
}

/** @param {number} id @param {unknown} reason */
export function abortStream(id, reason) {
  streamFeeds.get(id)?.error(reason);
  streamFeeds.delete(id);
}

/** Replace EventSource by one that reads through `fetch`, and so can be fed. @param {Function} fetch */
export function relayEventSources(fetch) {
  class RelayedEventSource extends EventTarget {
    #stop = new AbortController();
    #retry = RECONNECT_AFTER;
    #lastId = "";
    #type = "";
    #data = "";
    readyState = 0;

    /** @param {string | URL} url @param {EventSourceInit} [options] */
    constructor(url, options) {
      super();
      this.url = new URL(url, document.baseURI).href;
      this.withCredentials = !!options?.withCredentials;
      this.#connect();
    }

    close() {
      this.readyState = 2;
      this.#stop.abort();
    }

    async #connect() {
      const headers = { Accept: "text/event-stream", ...(this.#lastId && { "Last-Event-ID": this.#lastId }) };
      const options = {
        headers,
        credentials: this.withCredentials ? "include" : "same-origin",
        signal: this.#stop.signal,
      };
      const idBefore = this.#lastId;
      try {
        const response = await apply(fetch, window, [this.url, options]);
        const isStream = response.status === 200 && /^text\/event-stream/i.test(response.headers.get("Content-Type"));
        this.#become(isStream ? 1 : 2, isStream ? "open" : "error");
        if (isStream) await this.#read(response);
      } catch {
        // A broken connection is made again, like one that has ended.
      }
      this.#become(0, "error");
      // A server that has moved on to a new id goes on from there, so the page's text is not all here yet.
      const goesOn = this.#lastId !== idBefore && this.readyState === 0;
      const reconnect = () => {
        if (this.readyState !== 0) return;
        if (!goesOn) resume(true);
        this.#connect();
      };
      if (goesOn) apply(pageTimeout, window, [reconnect, Math.min(this.#retry, LONGEST_TIMER)]);
      else afterOwnTime(this.#retry, reconnect);
    }

    /** @param {number} state @param {string} type */
    #become(state, type) {
      if (this.readyState === 2) return;
      this.readyState = state;
      nativeDispatch.call(this, new Event(type));
    }

    /** @param {Response} response */
    async #read(response) {
      let rest = (this.#type = this.#data = "");
      const take = (/** @type {string} */ text) => {
        const lines = (rest + text).split(/\r\n|\n|\r(?!$)/);
        rest = lines.pop() ?? "";
        for (const line of lines) if (this.readyState === 1) this.#takeLine(line);
      };
      if (!streamedResponses.has(response)) return take(await response.text());
      const [reader, decoder] = [/** @type {ReadableStream} */ (response.body).getReader(), new TextDecoder()];
      for (let chunk; !(chunk = await reader.read()).done; ) take(decoder.decode(chunk.value, { stream: true }));
    }

    /** @param {string} line */
    #takeLine(line) {
      const [, field, value] = /^([^:]*):? ?(.*)/s.exec(line) ?? [];
      if (field === "data") this.#data += `${value}\n`;
      else if (field === "event") this.#type = value;
      else if (field === "id") this.#lastId = value;
      else if (field === "retry" && /^\d+$/.test(value)) this.#retry = Number(value);
      if (line) return;
      const event = { data: this.#data.slice(0, -1), lastEventId: this.#lastId, origin: new URL(this.url).origin };
      if (this.#data) nativeDispatch.call(this, new MessageEvent(this.#type || "message", event));
      this.#type = this.#data = "";
    }
  }
  standIn(RelayedEventSource, "EventSource", ["CONNECTING", "OPEN", "CLOSED"], ["open", "message", "error"]);
}
