import type { History, StoredEvent } from "../../store/history.js";

interface Head {
  sequence: number;
  /** A query as of this time sees the log up to `sequence`, and no further. */
  asOfMs: number;
}

const heads = new WeakMap<History, Head>();

/**
 * Reads the present as one moment, and gives a time as of which the same read gives the same. Reading the latest
 * revisions is quicker than reading as of a time, so that is tried first, and kept if the log has not grown.
 */
export async function readLatest<Result>(
  history: History,
  nowMs: number,
  read: (asOfMs: number | undefined) => Promise<Result>,
): Promise<{ result: Result; asOfMs: number }> {
  const head = heads.get(history) ?? (await findHead(history, nowMs));
  const result = await read(undefined);
  if ((await history.events.lastSequence()) === head.sequence) return { result, asOfMs: head.asOfMs };
  const { asOfMs } = await findHead(history, nowMs);
  return { result: await read(asOfMs), asOfMs };
}

/** Undefined for 0, and for one that retention has removed. */
export async function revisionAt({ events }: History, sequence: number): Promise<StoredEvent | undefined> {
  const [found] = await events.changesAfter(sequence - 1, 1);
  return found?.sequence === sequence ? found : undefined;
}

async function findHead(history: History, nowMs: number): Promise<Head> {
  const sequence = await history.events.lastSequence();
  const last = await revisionAt(history, sequence);
  const asOfMs = last ? Number(last.event.recordedAt) : nowMs - 1;
  await history.seal(asOfMs);
  const head = { sequence, asOfMs };
  heads.set(history, head);
  return head;
}
