// GDELT's event files as one archive. Its first use fetches the last 24 hours; it then grows to 30 days.

import { Slice } from "../base/slices.js";
import { DAY_MS, floorTo, isoSecond, MINUTE_MS } from "../base/time.js";
import type { Feeds } from "../feeds/feeds.js";
import type { EventFile } from "../models/gdelt/event-file.js";
import { BLOCK_MS, type Block, FILE_MS, gdeltEvents, KEPT_MS } from "../providers/gdelt/events.js";
import { gdelt } from "../providers/gdelt/provider.js";
import type { RequestContext } from "../request/context.js";
import type { Deps } from "../request/domain.js";
import { Failure } from "../upstream/failure.js";
import { archiveStart } from "./gdelt-archive-start.js";

export interface Archive {
  /** Newest first; at least one. */
  files: EventFile[];
  fromMs: number;
  untilMs: number;
  fetchedAtMs: number;
  /** The starts of older blocks that are missing, wholly or in part: lost, or missed while nobody was asking. */
  gaps: number[];
}

const BACKFILL_MS = DAY_MS;
const filling = new WeakSet<Feeds>();

/** The starts of the blocks that hold `fromMs` to `untilMs`, newest first. */
export function blocksOf(fromMs: number, untilMs: number): number[] {
  const starts: number[] = [];
  for (let startMs = floorTo(untilMs, BLOCK_MS); startMs + BLOCK_MS > fromMs; startMs -= BLOCK_MS) starts.push(startMs);
  return starts;
}

/** Undefined when there is not one file. The reply's sources then have the cause, and otherwise the coverage. */
export async function readArchive(context: RequestContext, deps: Deps): Promise<Archive | undefined> {
  const blocks = new Map<number, { value: Block | undefined; fetchedAtMs: number | undefined }>();
  let failure: Failure | undefined;
  const readDayBefore = async (untilMs: number): Promise<void> => {
    const starts = blocksOf(untilMs - BACKFILL_MS, untilMs).filter((startMs) => !blocks.has(startMs));
    const readings = await Promise.all(starts.map((startMs) => context.read(gdeltEvents, startMs)));
    for (const [index, reading] of readings.entries()) blocks.set(starts[index] as number, reading);
    failure ??= readings[0]?.failure;
  };
  await readDayBefore(context.nowMs);
  if (failure?.kind === "not_configured") return undefined;
  // When GDELT has stopped publishing, its last day is the one worth having.
  const latest = [...blocks.values()].flatMap(({ value }) => value?.latestMs ?? []);
  const anchorMs = latest.length > 0 ? Math.min(Math.max(...latest), context.nowMs) : context.nowMs;
  if (!failure) await readDayBefore(anchorMs);

  const incomplete: number[] = [];
  const slice = new Slice();
  for (const startMs of blocksOf(anchorMs - KEPT_MS, anchorMs).filter((start) => !blocks.has(start))) {
    const kept = await context.readUnreported(gdeltEvents, startMs, { cacheOnly: true });
    if (kept.snapshot) blocks.set(startMs, kept.snapshot);
    const isFull = kept.snapshot?.value.files.length === BLOCK_MS / FILE_MS;
    if (!isFull && (kept.failure || kept.snapshot?.partial)) incomplete.push(startMs);
    // After a restart these come from the disk.
    if (slice.spent()) await slice.next();
  }
  const held = [...blocks].sort(([a], [b]) => b - a).filter(([, { value }]) => value?.files.length);
  const files = held.flatMap(([, { value }]) => value?.files ?? []);
  const [untilMs, fromMs, fetchedAtMs] = [files[0]?.stampMs, files.at(-1)?.stampMs, held[0]?.[1].fetchedAtMs];
  if (untilMs === undefined || fromMs === undefined || fetchedAtMs === undefined) {
    if (!failure)
      context.report(gdelt, { failure: new Failure("unreadable", "none of the last day's files could be read") });
    return undefined;
  }
  // Counting from the oldest file at hand would hide the loss of older ones.
  const beganAtMs = await archiveStart(deps.store.archive, fromMs, untilMs);
  const expectedFromMs = Math.min(fromMs, Math.max(beganAtMs, floorTo(anchorMs - KEPT_MS, BLOCK_MS)));
  const gaps = incomplete.filter((startMs) => startMs + BLOCK_MS > expectedFromMs);
  if (deps.timing.background && !failure) void fillGaps(deps.feeds, gaps);
  const count = `${files.length} of ${(untilMs - expectedFromMs) / FILE_MS + 1} 15-minute files`;
  const pending =
    latest.length > 0 && anchorMs - untilMs >= FILE_MS ? ". Newer files are announced, but not served yet" : "";
  const note = `Machine-coded from news, and not checked. Covers ${isoSecond(fromMs)} to ${isoSecond(untilMs)} (${count})${pending}`;
  context.report(gdelt, {
    fetchedAtMs,
    dataAtMs: untilMs,
    note,
    failure: failure?.kind === "warming_up" ? undefined : failure,
  });
  return { files, fromMs, untilMs, fetchedAtMs, gaps };
}

/** One block at a time, so that a week of downtime does not become a burst of 700 downloads. */
async function fillGaps(feeds: Feeds, gaps: readonly number[]): Promise<void> {
  if (filling.has(feeds)) return;
  filling.add(feeds);
  try {
    for (const startMs of gaps) {
      const { failure } = await feeds.read(gdeltEvents, startMs, { maxAgeMs: 10 * MINUTE_MS, waitMs: 10 * MINUTE_MS });
      if (failure) break;
    }
  } finally {
    filling.delete(feeds);
  }
}

export async function needArchive(context: RequestContext, deps: Deps): Promise<Archive> {
  const archive = await readArchive(context, deps);
  if (!archive) throw context.toUnavailableError();
  return archive;
}
