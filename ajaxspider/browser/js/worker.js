// What Python calls in a worker, which gets this file and sockets.js in place of the agent.

import { socketEvent } from "./sockets.js";

Object.defineProperty(globalThis, "__ajaxspider", { value: Object.freeze({ socketEvent }) });
