// The ingestion thread: a second app over the same store, which never listens.
import { once } from "node:events";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { createApp } from "../app.js";
import { createLog } from "../base/log.js";
import type { ThreadData } from "../base/thread.js";
import { type ThreadMessage, takeCounts } from "../ingest/thread-messages.js";

const port = parentPort as MessagePort;
const send = (message: ThreadMessage): void => port.postMessage(message);
const stopped = once(port, "message");
const { environment, dataDir, timing, logLevel } = workerData as ThreadData;

// The request thread has already logged what is wrong with the settings.
const log = createLog("silent", { write: (logLine) => send({ logLine }) });
const app = await createApp({
  environment,
  dataDir,
  sandbox: false,
  timing: { ...timing, background: false },
  log,
  helper: "ingestion",
});
log.level = logLevel;
app.ingestion.onChange(() => send({ hasRecorded: true }));
app.startIngestion();
const counting = setInterval(async () => {
  const counts = await takeCounts({ ...app, metrics: app.ingestion.metrics });
  if (counts) send({ counts });
}, timing.watchTickMs);

await stopped;
clearInterval(counting);
await app.close();
// In a worker this ends only the thread.
process.exit();
