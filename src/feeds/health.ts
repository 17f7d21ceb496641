import { createHash } from "node:crypto";
import { Counter } from "prom-client";
import type { Clock } from "../base/clock.js";
import type { Settings } from "../base/settings.js";
import { DAY_MS, HOUR_MS } from "../base/time.js";
import type { Store } from "../store/store.js";
import { type Failure, publicKind } from "../upstream/failure.js";
import { whyOutdated } from "./content-age.js";
import { type Entry, expiresAtMs, freshForMs, isFutureDated } from "./entry.js";
import type { AnyFeed } from "./feed.js";
import type { Snapshot } from "./snapshot.js";

/** How a feed's loads have gone, over all its keys and on every node. */
export interface FeedRecord {
  /** The last good load. `dataAtMs` is the newest that any key has had. */
  good?: { atMs: number; freshUntilMs: number; keptUntilMs: number; dataAtMs?: number; partial?: string };
  /** The keys whose last load failed, latest last. */
  failing: { key: string; atMs: number; cause: string }[];
  /** The keys whose last load gave content that is too old, latest last. */
  outdated?: { key: string; freshUntilMs: number; note: string }[];
}

const MAX_FAILING = 12;
const RECORD_LIFE_MS = 90 * DAY_MS;

/** Records how loads ended: a record of each feed in the store, and this process's counts. */
export class Health {
  readonly loads = counter("feed_loads_total", "Loads of a feed, by how they ended.", ["feed", "outcome"]);
  readonly droppedRecords = counter("dropped_records_total", "Records that were left out as unreadable.", ["feed"]);
  /** `result` is `hit`, `fetched`, `stale` or `empty`. */
  readonly reads = counter("cache_reads_total", "Reads of a feed, by what they found.", ["feed", "result"]);
  /** The feeds that this process has read. */
  readonly used = new Set<AnyFeed>();
  readonly #pendingWrites = new Map<AnyFeed, Promise<void>>();

  constructor(private readonly parts: { store: Store; clock: Clock; settings: Settings }) {}

  async recordOf(feed: AnyFeed): Promise<FeedRecord> {
    const { store, clock } = this.parts;
    try {
      const bytes = await store.cache.read(`health:1:${feed.id}`);
      const record: FeedRecord = bytes ? JSON.parse(Buffer.from(bytes).toString()) : { failing: [] };
      const failing = record.failing.filter(({ atMs }) => !isFutureDated(atMs, clock.now()));
      return isFutureDated(record.good?.atMs ?? 0, clock.now()) ? { failing } : { ...record, failing };
    } catch {
      // The next load replaces a record that cannot be read.
      return { failing: [] };
    }
  }

  loaded(entry: Entry, snapshot: Snapshot<unknown>): Promise<void> {
    const { feed } = entry;
    const { settings } = this.parts;
    const { fetchedAtMs: atMs, partial } = snapshot;
    this.loads.inc({ feed: feed.id, outcome: "ok" });
    this.droppedRecords.inc({ feed: feed.id }, snapshot.dropped ?? 0);
    const key = keyOf(entry);
    const freshUntilMs = atMs + freshForMs(entry, snapshot, settings);
    // Callers choose a look-up's keys, so its old content says nothing of the provider.
    const note = feed.lookup ? undefined : whyOutdated(feed, entry.key, snapshot);
    return this.#update(entry, ({ good, failing, outdated = [] }) => {
      const others = outdated.filter((other) => other.key !== key && atMs - other.freshUntilMs < HOUR_MS);
      const times = [good?.dataAtMs, snapshot.dataAtMs].filter((ms) => ms !== undefined);
      return {
        good: {
          atMs,
          freshUntilMs,
          keptUntilMs: expiresAtMs(entry, snapshot, settings),
          // A date in the future, which would be the newest for good, gives way to the next load's.
          dataAtMs: times.length > 0 && (good?.dataAtMs ?? 0) <= atMs ? Math.max(...times) : snapshot.dataAtMs,
          partial: feed.lookup ? undefined : partial,
        },
        // A key that nobody has tried for an hour says nothing of a feed that works.
        failing: failing.filter((failed) => atMs - failed.atMs < HOUR_MS),
        outdated: note ? [...others, { key, freshUntilMs, note }].slice(-MAX_FAILING) : others,
      };
    });
  }

  async failed(entry: Entry, { kind, message, details }: Failure): Promise<void> {
    const { feed } = entry;
    this.loads.inc({ feed: feed.id, outcome: publicKind(kind) });
    if (kind === "bad_query" || details.inStore) return;
    const label = feed.label?.(entry.key);
    // Anyone may see this, and a look-up's label or message can quote another caller's query.
    const cause = feed.lookup
      ? `${publicKind(kind).replace("_", " ")}${details.status ? ` (${details.status})` : ""}`
      : `${label ? `${label}: ` : ""}${message}`;
    const failed = { key: keyOf(entry), atMs: this.parts.clock.now(), cause };
    return this.#update(entry, (record) => ({ ...record, failing: [...record.failing, failed].slice(-MAX_FAILING) }));
  }

  /** `change` gets the record without this key's earlier failure. */
  #update(entry: Entry, change: (record: FeedRecord) => FeedRecord): Promise<void> {
    const { store, clock } = this.parts;
    const { feed } = entry;
    const write = async (): Promise<void> => {
      const before = await this.recordOf(feed);
      const own = keyOf(entry);
      const record = change({ ...before, failing: before.failing.filter(({ key }) => key !== own) });
      await store.cache.write(
        `health:1:${feed.id}`,
        Buffer.from(JSON.stringify(record)),
        "shared",
        clock.now() + RECORD_LIFE_MS,
      );
    };
    // A store that fails here has failed for the copy too, which is logged.
    const done = (this.#pendingWrites.get(feed) ?? Promise.resolve()).then(write).catch(() => undefined);
    this.#pendingWrites.set(feed, done);
    return done;
  }
}

function counter<Label extends string>(name: string, help: string, labelNames: Label[]): Counter<Label> {
  return new Counter({ name: `worldmon_${name}`, help, labelNames, registers: [] });
}

function keyOf({ name }: Entry): string {
  return createHash("sha256").update(name).digest("base64url").slice(0, 12);
}
