// Alerts and their deliveries are written here, in the transaction that found them.

import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { type Alert, AlertSchema } from "../../../gen/worldmon/alerts/v1/alert_pb.js";
import type { Watchlist } from "../../../gen/worldmon/alerts/v1/watchlist_pb.js";
import { groupBy } from "../../base/maps.js";
import { MINUTE_MS, SECOND_MS } from "../../base/time.js";
import type { Deps } from "../../request/domain.js";
import type { AlertState, AlertWriter, StoredChannel } from "../../store/alerts.js";
import { derivedId, randomId } from "./ids.js";

/** More messages than this to one channel in a minute are a burst. */
const MESSAGES_A_MINUTE = 5;
/** While a burst goes on, a digest gathers alerts for this long. */
const DIGEST_WAIT_MS = 30 * SECOND_MS;
/** So that every channel has room to name each one. */
const ALERTS_PER_DIGEST = 50;

/** What is particular to one alert. */
export type AlertContent = Omit<Exclude<MessageInitShape<typeof AlertSchema>, Alert>, "$typeName">;

/** What a watchlist now remembers of a subject, and what its owner is to be told. */
export interface Finding extends AlertState {
  alerts: readonly AlertContent[];
}

export function toAlert({ settings }: Deps, { id, name }: Watchlist, content: AlertContent, atMs: number): Alert {
  const about = { watchlistId: id, watchlistName: name, sample: settings.sandbox, createdAt: BigInt(atMs) };
  return create(AlertSchema, { ...about, ...content });
}

/** The watchlists are read again, so that nothing goes to a channel or a watchlist that was removed meanwhile. */
export async function saveFindings(deps: Deps, writer: AlertWriter, findings: readonly Finding[]): Promise<void> {
  if (findings.length === 0) return;
  const byWatchlist = groupBy(findings, ({ watchlistId }) => watchlistId);
  for (const { owner, watchlist, channels } of await writer.allWatchlists()) {
    const own = byWatchlist.get(watchlist.id);
    if (!own) continue;
    await writer.saveStates([...new Map(own.map((finding) => [finding.subject, finding])).values()]);
    const found = own.flatMap(({ alerts }) => alerts.map((content) => toAlert(deps, watchlist, content, writer.nowMs)));
    const ids = found.length > 0 ? (await writer.raise(owner, found)).map(({ id }) => id) : [];
    if (ids.length > 0) for (const channel of channels) await enqueue(writer, watchlist.id, channel, ids);
  }
}

async function enqueue(writer: AlertWriter, watchlistId: string, channel: StoredChannel, ids: string[]): Promise<void> {
  const { nowMs } = writer;
  const recent = channel.digest && (await writer.recentDeliveries(watchlistId, channel.id, nowMs - MINUTE_MS));
  if (!recent || (!recent.openDigest && recent.count + ids.length <= MESSAGES_A_MINUTE)) {
    for (const id of ids) {
      const delivery = { id: derivedId("msg", id, channel.id), watchlistId, channel, isDigest: false, dueAtMs: nowMs };
      await writer.enqueue(delivery, [id]);
    }
    return;
  }
  const { openDigest, count } = recent;
  const room = openDigest ? ALERTS_PER_DIGEST - openDigest.size : 0;
  if (openDigest) await writer.enqueue({ id: openDigest.id }, ids.slice(0, room));
  const dueAtMs = nowMs + (count >= MESSAGES_A_MINUTE ? DIGEST_WAIT_MS : 0);
  for (let from = room; from < ids.length; from += ALERTS_PER_DIGEST) {
    const digest = { id: randomId("msg"), watchlistId, channel, isDigest: true, dueAtMs };
    await writer.enqueue(digest, ids.slice(from, from + ALERTS_PER_DIGEST));
  }
}
