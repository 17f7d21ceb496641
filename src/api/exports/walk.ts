import { setTimeout as sleep } from "node:timers/promises";
import type { PaginationResponse, Source } from "../../../gen/worldmon/core/v1/types_pb.js";
import { ApiError, invalid } from "../../base/errors.js";
import { MINUTE_MS } from "../../base/time.js";
import type { Fields } from "../fields.js";
import type { Answer } from "../pipeline.js";
import type { ExportPage } from "./formats.js";
import { type RecordList, type Row, rowsOf } from "./lists.js";
import { mergeSources } from "./provenance.js";
import { ExportSlice, restWhileBusy } from "./slice.js";

const MAX_EXPORT_RECORDS = 2_000_000;
const MAX_WAITS_FOR_A_PAGE = 5;

export interface Walk {
  list: RecordList;
  /** Undefined asks for the first page. */
  ask(cursor: string | undefined): Promise<Answer>;
  signal: AbortSignal;
  maxRecords?: number;
}

/** Every page of a list. The newest row is held back until it is known whether it is the last. */
export async function* walkPages({
  list,
  ask,
  signal,
  maxRecords = MAX_EXPORT_RECORDS,
}: Walk): AsyncGenerator<ExportPage> {
  let sources: Source[] = [];
  let held: Row[] = [];
  let count = 0;
  let isRecorded = false;
  // Exports take turns with each other and with all other bulk work, a page at a time.
  const slice = new ExportSlice();
  await slice.next();
  let askedAt = performance.now();
  for (let answer = await ask(undefined); ; ) {
    const { reply, health } = answer;
    sources = mergeSources(sources, (reply.sources ?? []) as Source[]);
    const rows = rowsOf(list, reply);
    const pagination = reply.pagination as PaginationResponse | undefined;
    // A list that has records although no provider answers is read from the history.
    isRecorded ||= health === "empty" && pagination !== undefined && rows.length > 0;
    if (health === "empty" && !isRecorded) throw noDataError(reply, sources);
    count += rows.length;
    if (count > maxRecords)
      throw invalid(`An export holds at most ${maxRecords} records. Narrow the range or the box.`);
    const cursor = pagination?.hasMore ? pagination.cursor : undefined;
    const ready = [...held, ...rows];
    held = cursor ? ready.splice(-1) : [];
    yield { rows: ready, reply, sources, isLast: !cursor };
    if (!cursor) return;
    await restWhileBusy(performance.now() - askedAt);
    await slice.next();
    signal.throwIfAborted();
    askedAt = performance.now();
    answer = await withRetries(() => ask(cursor), signal);
  }
}

/** In a file, a flag that says "no data" would be lost, and the file would pass for an empty list. */
function noDataError(reply: Fields, sources: Source[]): ApiError {
  const causes = sources.map(({ provider, note }) => `${provider}: ${note}`).join(" ");
  return causes ? new ApiError("upstream_unavailable", causes) : invalid(String(reply.error));
}

/**
 * After the first page, wait for a slow provider or the caller's allowance. Without that the export would fail, or go
 * on with pages that lack what could not be fetched.
 */
async function withRetries(ask: () => Promise<Answer>, signal: AbortSignal): Promise<Answer> {
  for (let waits = 0; ; waits++) {
    const { answer, error } = await ask().then(
      (answer) => ({ answer, error: answer.refusal }),
      (error: unknown) => ({ answer: undefined, error }),
    );
    const isTemporary = error instanceof ApiError && (error.code === "warming_up" || error.status === 429);
    const waitMs = isTemporary ? error.retryAfterMs : undefined;
    if (waitMs === undefined || waitMs > MINUTE_MS || waits === MAX_WAITS_FOR_A_PAGE) {
      if (answer) return answer;
      throw error;
    }
    await sleep(waitMs, undefined, { signal });
  }
}
