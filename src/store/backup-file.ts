// A backup is one JSON document, laid out in lines so that it is written and read in flat memory: the documents on
// the first line, then a batch of rows on each, then the checksum. The archive and counters come before the history.

import { createHash } from "node:crypto";
import { open, readFile } from "node:fs/promises";
import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding.js";
import { z } from "zod";
import { UsageError } from "../base/errors.js";
import { type Backup, backupFromText, headingOf } from "./backup.js";
import { isStateBatch } from "./backup-state.js";
import type { HistoryRows, RowBatch } from "./history.js";
import type { SqlValue } from "./sql/database.js";

const OPENING = ',"tables":[';
const CLOSING = "]}";
const DAMAGED = "is cut short or damaged";

const Outline = z.object({
  history_outline: z
    .object({ version: z.int(), rows: z.int(), marks: z.record(z.string(), z.array(z.number())) })
    .optional(),
});

/** Told how many rows each batch had, once it has been dealt with. */
export type Progress = (rows: number) => void;

export interface BackupContents {
  backup: Backup;
  /** The archive and the counters. */
  state?: AsyncIterable<RowBatch> | undefined;
  history?: HistoryRows | undefined;
}

/** Without history it is format 1, which every release reads. */
export async function* backupLines(
  { backup, state, history }: BackupContents,
  nowMs: number,
  progress?: Progress,
): AsyncGenerator<string> {
  const heading = { ...headingOf(history !== undefined, nowMs), ...backup, history_outline: history?.outline };
  const first = JSON.stringify(heading).slice(0, -1) + OPENING;
  const hash = createHash("sha256").update(first);
  const lineOf = (batch: RowBatch): string => {
    const line = `${JSON.stringify({ ...batch, rows: batch.rows.map((row) => row.map(toJson)) })},`;
    hash.update(line);
    return `${line}\n`;
  };
  yield `${first}\n`;
  for await (const batch of state ?? []) yield lineOf(batch);
  for await (const batch of history?.batches ?? []) {
    yield lineOf(batch);
    progress?.(batch.rows.length);
  }
  yield `${lastLine(hash.digest("hex"))}\n`;
}

/** Checks the whole file. Its rows are read again as they are used. Throws a clause that can follow the file's name. */
export async function readBackupFile(file: string): Promise<BackupContents> {
  let first = "";
  for await (first of linesOf(file)) break;
  if (!first.endsWith(OPENING)) return { backup: backupFromText(legacyHookDecode(await readFile(file))) };
  const backup = backupFromText(first + CLOSING, { hasLines: true });
  for await (const _ of batchLines(file));
  const outline = Outline.parse(JSON.parse(first + CLOSING)).history_outline;
  return { backup, state: stateOf(file), history: outline && { outline, batches: historyOf(file) } };
}

async function* stateOf(file: string): AsyncGenerator<RowBatch> {
  for await (const batch of batchesOf(file)) {
    if (!isStateBatch(batch)) return;
    yield batch;
  }
}

async function* historyOf(file: string): AsyncGenerator<RowBatch> {
  for await (const batch of batchesOf(file)) if (!isStateBatch(batch)) yield batch;
}

async function* batchesOf(file: string): AsyncGenerator<RowBatch> {
  for await (const line of batchLines(file)) {
    const batch = JSON.parse(line.slice(0, -1)) as Omit<RowBatch, "rows"> & { rows: JsonValue[][] };
    yield { ...batch, rows: batch.rows.map((row) => row.map(fromJson)) };
  }
}

/** Throws at the end unless the checksum holds. */
async function* batchLines(file: string): AsyncGenerator<string> {
  const hash = createHash("sha256");
  let isFirst = true;
  for await (const line of linesOf(file)) {
    if (line.endsWith(CLOSING)) {
      if (line === lastLine(hash.digest("hex"))) return;
      break;
    }
    hash.update(line);
    if (!isFirst) yield line;
    isFirst = false;
  }
  throw new UsageError(DAMAGED);
}

async function* linesOf(file: string): AsyncGenerator<string> {
  const handle = await open(file);
  try {
    const { buffer } = await handle.read(Buffer.alloc(3), 0, 3, 0);
    const decoder = new TextDecoder(getBOMEncoding(buffer) ?? "utf-8");
    let rest = "";
    // Not readline, which reads far ahead of a slow consumer.
    for await (const chunk of handle.createReadStream({ start: 0, autoClose: false })) {
      const lines = decoder.decode(chunk, { stream: true }).split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop() ?? "";
      for (const line of lines) yield line.trimEnd();
    }
    yield rest.trimEnd();
  } finally {
    await handle.close();
  }
}

const lastLine = (sha256: string): string => JSON.stringify({ sha256 }) + CLOSING;

type JsonValue = string | number | null | { base64: string };

const toJson = (value: SqlValue): JsonValue =>
  value instanceof Uint8Array ? { base64: Buffer.from(value).toString("base64") } : value;
const fromJson = (value: JsonValue): SqlValue =>
  typeof value === "object" && value ? Buffer.from(value.base64, "base64") : value;
