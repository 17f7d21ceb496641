import { KEPT_MS } from "../providers/gdelt/events.js";
import type { Archive } from "../store/store.js";

const KEY = "gdelt:archive-start";

/** Saves a read of the store for each request. It is out of date when a newer file comes. */
const lastSeen = new WeakMap<Archive, { startMs: number; untilMs: number }>();

/**
 * The time of the oldest file that the archive has ever had, given that it now has `fromMs` to `untilMs`. It is
 * forgotten when the newest file expires, as the archive then starts again.
 */
export async function archiveStart(archive: Archive, fromMs: number, untilMs: number): Promise<number> {
  const last = lastSeen.get(archive);
  if (last?.untilMs === untilMs && last.startMs <= fromMs) return last.startMs;
  try {
    const stored = await archive.read(KEY);
    const startMs = Math.min(fromMs, (stored && Number(Buffer.from(stored).toString())) || fromMs);
    await archive.write(KEY, Buffer.from(String(startMs)), untilMs + KEPT_MS);
    lastSeen.set(archive, { startMs, untilMs });
    return startMs;
  } catch {
    // The files at hand are worth serving without it.
    return Math.min(fromMs, last?.startMs ?? fromMs);
  }
}
