import { sum } from "../../base/numbers.js";
import { compactTime, DAY_MS, floorTo, HOUR_MS, isoSecond, MINUTE_MS, parseCompactTime } from "../../base/time.js";
import { defineFeed, type FeedIo } from "../../feeds/feed.js";
import type { EventFile } from "../../models/gdelt/event-file.js";
import { asFailure, Failure } from "../../upstream/failure.js";
import type { Endpoint } from "../../upstream/provider.js";
import { gdelt } from "./provider.js";
import { readEventFile } from "./read-file.js";

export const FILE_MS = 15 * MINUTE_MS;
/** Files are kept in blocks, so that a refresh rewrites only the newest few hours. */
export const BLOCK_MS = 6 * HOUR_MS;
export const KEPT_MS = 30 * DAY_MS;
/** A file that is this late will not come. */
const LATE_MS = HOUR_MS;
/** The main host can keep a 404 for an hour after a late file has come. */
const SETTLED_MS = LATE_MS + HOUR_MS;

export interface Block {
  /** Newest first. */
  files: EventFile[];
  /** The stamp of GDELT's newest file when the block was loaded. */
  latestMs: number;
}

const main: Endpoint = { id: "files", baseUrl: "https://data.gdeltproject.org/gdeltv2/", maxBytes: 8 * 2 ** 20 };
// The same bucket under its storage address. The main host's certificate has not always matched its name.
const mirror: Endpoint = {
  ...main,
  id: "mirror",
  baseUrl: "https://storage.googleapis.com/data.gdeltproject.org/gdeltv2/",
};

function latestAt(endpoint: Endpoint, io: FeedIo<Block>): Promise<{ endpoint: Endpoint; latestMs: number }> {
  return io.fetch({ endpoint, path: "lastupdate.txt" }, async (reply) => {
    const latestMs = parseCompactTime(/(\d{14})\.export\.CSV\.zip/.exec(await reply.text())?.[1] ?? "");
    if (latestMs === undefined) throw new Failure("unreadable", "its list of the latest files names no event file");
    return { endpoint, latestMs };
  });
}

function fetchFile(endpoint: Endpoint, stampMs: number, io: FeedIo<Block>): Promise<EventFile | undefined> {
  return io.fetch({ endpoint, path: `${compactTime(stampMs)}.export.CSV.zip`, accept: [404] }, async (reply) => {
    const body = await reply.bytes();
    // GDELT skips a slot now and then.
    return reply.status === 404 ? undefined : readEventFile(stampMs, body);
  });
}

/** The mirror is uncached, so it can serve a new file for which the main host still returns 404. */
async function findFile(
  endpoint: Endpoint,
  stampMs: number,
  latestMs: number,
  io: FeedIo<Block>,
): Promise<EventFile | undefined> {
  const file = await fetchFile(endpoint, stampMs, io);
  if (file || endpoint === mirror || latestMs - stampMs > SETTLED_MS) return file;
  return fetchFile(mirror, stampMs, io).catch(() => undefined);
}

/** Keyed by the start of a block. Files never change, so a refresh fetches only those that it lacks. */
export const gdeltEvents = defineFeed<number, Block>({
  id: "gdelt/events",
  provider: gdelt,
  compact: true,
  archived: true,
  keepForMs: KEPT_MS + DAY_MS,
  freshForMs: (startMs, fetchedAtMs) =>
    fetchedAtMs >= startMs + BLOCK_MS + SETTLED_MS ? KEPT_MS + DAY_MS : 5 * MINUTE_MS,
  label: (startMs) => `the files from ${isoSecond(startMs)}`,
  plausible: { read: [100, 200_000] },
  probe: (nowMs) => floorTo(nowMs - LATE_MS / 4, BLOCK_MS),
  async load(startMs, io) {
    const { endpoint, latestMs } = await latestAt(main, io).catch((error: unknown) => {
      if (asFailure(error).kind !== "unreachable") throw error;
      return latestAt(mirror, io).catch(() => Promise.reject(error));
    });
    const lastMs = startMs + BLOCK_MS - FILE_MS;
    const stamps: number[] = [];
    for (let stampMs = Math.min(lastMs, latestMs); stampMs >= startMs; stampMs -= FILE_MS) stamps.push(stampMs);
    const kept = new Map(io.previous?.files.map((file) => [file.stampMs, file]));
    const failed: { stampMs: number; failure: Failure }[] = [];
    await Promise.all(
      stamps
        .filter((stampMs) => !kept.has(stampMs))
        .map(async (stampMs) => {
          try {
            const file = await findFile(endpoint, stampMs, latestMs, io);
            if (file) kept.set(stampMs, file);
          } catch (error) {
            failed.push({ stampMs, failure: asFailure(error) });
          }
        }),
    );
    const files = [...kept.values()].sort((a, b) => b.stampMs - a.stampMs);
    const [first] = failed;
    if (first && files.length === 0) throw first.failure;
    const others = failed.length > 1 ? ` and ${failed.length - 1} more` : "";
    const isBehind = latestMs < lastMs && io.nowMs - latestMs > LATE_MS;
    return {
      value: { files, latestMs },
      read: sum(files.map(({ read }) => read)),
      dropped: sum(files.map(({ dropped }) => dropped)),
      dataAtMs: files[0]?.stampMs,
      partial: first
        ? `the file of ${isoSecond(first.stampMs)}${others}: ${first.failure.message}`
        : isBehind
          ? `It has published nothing since ${isoSecond(latestMs)}`
          : undefined,
    };
  },
});
