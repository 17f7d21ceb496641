// Silence is not calm: a watched kind that goes unrecorded for longer than its patience is an alert, as is its return.

import { Alert_Type } from "../../../gen/worldmon/alerts/v1/alert_pb.js";
import type { Watchlist } from "../../../gen/worldmon/alerts/v1/watchlist_pb.js";
import { Event_Kind } from "../../../gen/worldmon/events/v1/event_pb.js";
import { DAY_MS, isoSecond } from "../../base/time.js";
import { siteIndexOf } from "../../datasets/watchlists/saved.js";
import type { SiteIndex } from "../../datasets/watchlists/site-index.js";
import type { EventKind } from "../../ingest/event-source.js";
import { coverageOf, type KindCoverage } from "../../ingest/kind-coverage.js";
import type { Deps } from "../../request/domain.js";
import { needHistory } from "../../request/history.js";
import type { StoredWatchlist } from "../../store/alerts.js";
import type { Period } from "../../store/history.js";
import { watchesEvents } from "./event-rule.js";
import { derivedId } from "./ids.js";
import type { AlertContent, Finding } from "./raise.js";

const LOOK_BACK_MS = 30 * DAY_MS;

/** Stored as JSON, so fields may only be added. */
interface KindState {
  isBlind: boolean;
  /** When the gap began, or else the time from which gaps have yet to be told. */
  sinceMs: number;
}

export const kindSubject = (kind: Event_Kind): string => `kind:${kind}`;

/** Those of its kinds that this server has a provider for. */
export function watchedKinds(watchlist: Watchlist, known: readonly EventKind[]): EventKind[] {
  const { kinds } = watchlist;
  return watchesEvents(watchlist) ? known.filter(({ kind }) => kinds.length === 0 || kinds.includes(kind)) : [];
}

/** The time since the last read is not taken on trust. */
export function coverageOfWatchlist(
  { store, ingestion }: Deps,
  kinds: readonly Event_Kind[],
  sites: SiteIndex,
  period: Period,
): Promise<KindCoverage[]> {
  const areas = sites.size > 0 ? sites.areas() : undefined;
  const question = { kinds, areas, period, nowMs: period.endMs, isFailing: () => true };
  return coverageOf(needHistory(store).events, ingestion.kinds, question);
}

export async function findGaps(deps: Deps, watchlists: readonly StoredWatchlist[], nowMs: number): Promise<Finding[]> {
  const { alerts } = needHistory(deps.store);
  const rows = await alerts.states(deps.ingestion.kinds.map(({ kind }) => kindSubject(kind)));
  const states = new Map(rows.map((row) => [`${row.watchlistId} ${row.subject}`, row.state]));
  const findings: Finding[] = [];
  for (const stored of watchlists) {
    const { id: watchlistId, updatedAt } = stored.watchlist;
    const watched = watchedKinds(stored.watchlist, deps.ingestion.kinds);
    const period = { startMs: nowMs - LOOK_BACK_MS, endMs: nowMs };
    const coverage = await coverageOfWatchlist(
      deps,
      watched.map(({ kind }) => kind),
      await siteIndexOf(alerts, stored),
      period,
    );
    for (const [index, kind] of watched.entries()) {
      const subject = kindSubject(kind.kind);
      const known = states.get(`${watchlistId} ${subject}`);
      const before = known ? (JSON.parse(known) as KindState) : { isBlind: false, sinceMs: Number(updatedAt) };
      const { state, told } = judge(kind, before, coverage[index]?.gaps ?? [], nowMs);
      if (JSON.stringify(state) === known) continue;
      const named = told.map((alert) => ({
        ...alert,
        id: derivedId("al", watchlistId, subject, `${alert.type} ${alert.gap?.startedAt}`),
      }));
      findings.push({ watchlistId, subject, state: JSON.stringify(state), alerts: named });
    }
  }
  return findings;
}

/** A gap that is over when it is found, as after downtime, is told as both its loss and its return. */
function judge({ kind, patienceMs }: EventKind, before: KindState, gaps: readonly Period[], nowMs: number) {
  const name = (Event_Kind[kind] as string).toLowerCase().replaceAll("_", " ");
  const long = gaps
    .map(({ startMs, endMs }) => ({ startMs: Math.max(startMs, before.sinceMs), endMs }))
    .filter(({ startMs, endMs }) => endMs - startMs > patienceMs);
  const told: AlertContent[] = [];
  const [first, last] = [long[0], long.at(-1)];
  if (!before.isBlind && !first) return { state: before, told };
  const sinceMs = before.isBlind || !first ? before.sinceMs : first.startMs;
  const gap = { kind, startedAt: BigInt(sinceMs) };
  if (!before.isBlind) {
    const title = `Blind to ${name} events since ${isoSecond(sinceMs)}: they are not being recorded`;
    told.push({ type: Alert_Type.COVERAGE_LOST, title, gap });
  }
  if (last?.endMs === nowMs) return { state: { isBlind: true, sinceMs }, told };
  // With no long gap left, a catch-up has filled it.
  const endedAtMs = last ? last.endMs + 1 : nowMs;
  const title = `Seeing ${name} events again, after a gap from ${isoSecond(sinceMs)}`;
  told.push({ type: Alert_Type.COVERAGE_RESTORED, title, gap: { ...gap, endedAt: BigInt(endedAtMs) } });
  return { state: { isBlind: false, sinceMs: endedAtMs }, told };
}
