// The delivery thread: the outbox's sender, with a connection of its own to the store.
import { once } from "node:events";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { systemClock as clock } from "../base/clock.js";
import { createLog } from "../base/log.js";
import { Settings } from "../base/settings.js";
import { type DeliveryThreadData, type DeliveryThreadMessage, pollMsOf } from "../delivery/runtime.js";
import { Sender } from "../delivery/sender.js";
import type { History } from "../store/history.js";
import { openStore } from "../store/open.js";

const port = parentPort as MessagePort;
const send = (message: DeliveryThreadMessage): void => port.postMessage(message);
const stopped = once(port, "message");
const { environment, dataDir, timing, logLevel, providerNames } = workerData as DeliveryThreadData;

const log = createLog(logLevel, { write: (logLine) => send({ logLine }) });
const parts = { settings: new Settings(environment, false), clock, log, timing };
const store = await openStore({ ...parts, dataDir });
const { outbox } = store.history as History;
const sender = new Sender({ ...parts, outbox, providerNames, count: (attempt) => send({ attempt }) });
const polling = setInterval(() => sender.poll(), pollMsOf(timing));
sender.poll();

await stopped;
clearInterval(polling);
await sender.stop();
await store.close();
// In a worker this ends only the thread.
process.exit();
