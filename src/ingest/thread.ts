import type { Log } from "../base/log.js";
import { RestartingThread, type ThreadData, writeLogLine } from "../base/thread.js";
import { addCounts, type Counted, type ThreadMessage } from "./thread-messages.js";

/** Keeps the scheduler running in a worker thread. */
export class IngestThread extends RestartingThread<ThreadMessage> {
  constructor(data: ThreadData, parts: Counted & { log: Log; onRecorded(): void }) {
    super({
      name: "ingestion",
      entry: "ingest-thread",
      data,
      nice: 10,
      log: parts.log,
      onRestart: () => parts.metrics.restarts.inc(),
      onMessage(message) {
        if ("logLine" in message) writeLogLine(parts.log, message.logLine);
        else if ("counts" in message) addCounts(parts, message.counts);
        else parts.onRecorded();
      },
    });
  }
}
