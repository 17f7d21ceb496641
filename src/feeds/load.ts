import type { Clock } from "../base/clock.js";
import type { Log } from "../base/log.js";
import type { Settings } from "../base/settings.js";
import { HOUR_MS } from "../base/time.js";
import type { Store } from "../store/store.js";
import { asFailure, Failure } from "../upstream/failure.js";
import { whySwitchedOff } from "../upstream/provider.js";
import type { QuotaOwner } from "../upstream/quota.js";
import type { Secrets } from "../upstream/secrets.js";
import type { Upstream } from "../upstream/upstream.js";
import { updateState } from "./archived-state.js";
import type { AnyFeed, Feed, FeedIo, Loaded } from "./feed.js";

export interface LoadParts {
  clock: Clock;
  settings: Settings;
  secrets: Secrets;
  upstream: Upstream;
  store: Store;
  log: Log;
  /** It works beside a server, and keeps few snapshots in memory. */
  isHelper?: boolean;
}

const NOT_MODIFIED = 304;

/** Why the settings keep a feed from loading, if they do. */
export function whyNotConfigured(feed: Pick<AnyFeed, "provider" | "needs">, settings: Settings): string | undefined {
  const missing = feed.needs?.filter((setting) => settings.text(setting) === undefined) ?? [];
  const needs = missing.length > 0 ? `needs ${missing.map((setting) => setting.name).join(" and ")}` : undefined;
  return whySwitchedOff(feed.provider, settings) ?? needs;
}

/** A time just ahead of ours is a difference of clocks. One far ahead says nothing of how recent the data is. */
function notInFuture(dataAtMs: number | undefined, nowMs: number): number | undefined {
  return dataAtMs === undefined || dataAtMs > nowMs + HOUR_MS ? undefined : Math.min(dataAtMs, nowMs);
}

/** Runs an adapter once, past every cache. It throws only Failures, and no secret survives in any text. */
export async function loadFeed<Key, Value>(
  feed: Feed<Key, Value>,
  key: Key,
  last: Loaded<Value> | undefined,
  { clock, settings, secrets, upstream, store, log }: LoadParts,
  payer: Pick<QuotaOwner, "account" | "isBackground"> = {},
): Promise<Loaded<Value>> {
  const owner = { ...feed, ...payer };
  const previous = last?.value;
  const io: FeedIo<Value> = {
    nowMs: clock.now(),
    settings,
    previous,
    fetch: (request, read) => upstream.fetch(owner, request, read),
    json: (request, schema) => upstream.fetch(owner, request, (reply) => reply.json(schema)),
    fetchIfChanged(request, read) {
      const headers = { ...request.headers, ...last?.conditions };
      const accept = [...(request.accept ?? []), ...(last?.conditions ? [NOT_MODIFIED] : [])];
      return upstream.fetch(owner, { ...request, headers, accept }, async (reply) => {
        if (last && reply.status === NOT_MODIFIED) return last;
        const { etag, "last-modified": modified } = reply.headers;
        const conditions = etag || modified ? { "if-none-match": etag, "if-modified-since": modified } : undefined;
        return { ...(await read(reply)), conditions };
      });
    },
    updateState: (archived, update) => updateState(archived, { store, log }, update),
  };
  const redact = (text: string): string => secrets.redact(text, feed.provider.id);
  try {
    const loaded = await feed.load(key, io);
    const { read, dropped = 0, note, partial } = loaded;
    if (dropped > read) throw new Failure("unreadable", `${dropped} of ${read + dropped} records were unreadable`);
    const rule = feed.outageIfEmpty;
    if (rule && (rule.isEmpty?.(loaded.value) ?? read === 0) && (rule.applies?.(previous, key, io.nowMs) ?? true))
      throw new Failure("unreadable", `answered with no ${rule.items}`);
    return {
      ...loaded,
      dataAtMs: notInFuture(loaded.dataAtMs, clock.now()),
      note: note && redact(note),
      partial: partial && redact(partial),
    };
  } catch (error) {
    const { kind, message, details } = asFailure(error);
    throw new Failure(kind, redact(message), details);
  }
}
