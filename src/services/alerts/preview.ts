// Runs a watchlist over the past with the rules that matching uses, as if it had been made then. Nothing is written.

import { create } from "@bufbuild/protobuf";
import type { Alert } from "../../../gen/worldmon/alerts/v1/alert_pb.js";
import type { PreviewWatchlistRequest } from "../../../gen/worldmon/alerts/v1/alerts_pb.js";
import { WatchlistSchema } from "../../../gen/worldmon/alerts/v1/watchlist_pb.js";
import { type Event, Event_Confidence, Event_Status } from "../../../gen/worldmon/events/v1/event_pb.js";
import { Slice } from "../../base/slices.js";
import { DAY_MS } from "../../base/time.js";
import { needWatchlist, siteIndexOf } from "../../datasets/watchlists/saved.js";
import { SiteIndex } from "../../datasets/watchlists/site-index.js";
import { coverageOf, toCoverage } from "../../ingest/kind-coverage.js";
import type { RequestContext } from "../../request/context.js";
import type { Deps } from "../../request/domain.js";
import { needHistory } from "../../request/history.js";
import { isNews, readChanges } from "./changes.js";
import { checkConditions, crossingsIn } from "./conditions.js";
import { watchedKinds } from "./coverage.js";
import { type EventState, judgeMatch, judgeRetraction, matchOf, type Watch, watchesEvents } from "./event-rule.js";
import { toAlert } from "./raise.js";
import { checkSites } from "./sites.js";
import { eventWarnings } from "./warnings.js";

const MAX_ALERTS = 500;
const MAX_CHANGES = 200_000;

export async function previewWatchlist(deps: Deps, request: PreviewWatchlistRequest, context: RequestContext) {
  const { events } = needHistory(deps.store);
  const { nowMs, sourceReport } = context;
  const period = { startMs: Math.floor(nowMs) - request.days * DAY_MS, endMs: Math.floor(nowMs) };
  const watch = await watchOf(deps, request, context);
  const { watchlist, sites } = watch;
  const watched = watchedKinds(watchlist, deps.ingestion.kinds);
  await deps.ingestion.prepare(watched, context);
  const coverage = await coverageOf(events, deps.ingestion.kinds, {
    kinds: watchlist.kinds.length > 0 ? watchlist.kinds : watched.map(({ kind }) => kind),
    areas: sites.size > 0 ? sites.areas() : undefined,
    period,
    nowMs,
    isFailing: (provider) => sourceReport.hasFailed(provider),
    isLoading: (provider) => sourceReport.isLoading(provider),
  });
  const warnings = await eventWarnings(deps, watchlist, sites, nowMs);

  let alerts: Alert[] = [];
  let total = 0;
  const add = (alert: Alert): void => {
    total++;
    if (alerts.push(alert) > 2 * MAX_ALERTS) alerts = newest(alerts);
  };
  if (watchesEvents(watchlist)) {
    const [first, through] = [await events.lastSequence(period.startMs), await events.lastSequence()];
    const after = Math.max(first, through - MAX_CHANGES);
    if (after > first) warnings.push(`Only the last ${MAX_CHANGES} changes were read. Ask for fewer days.`);
    for await (const alert of eventAlerts(deps, watch, period.startMs, { after, through })) add(alert);
  }
  for (const condition of watchlist.conditions)
    for (const content of await crossingsIn(deps, condition, period))
      add(toAlert(deps, watchlist, content, Number(content.crossing?.at)));
  return { alerts: newest(alerts), total, truncated: total > MAX_ALERTS, warnings, coverage: coverage.map(toCoverage) };
}

/** A first start records a week at one moment, so ties go by when things happened. */
function newest(alerts: Alert[]): Alert[] {
  const startOf = ({ event }: Alert): number => Number(event?.startedAt ?? 0);
  return alerts.sort((a, b) => Number(b.createdAt - a.createdAt) || startOf(b) - startOf(a)).slice(0, MAX_ALERTS);
}

async function watchOf({ store }: Deps, request: PreviewWatchlistRequest, context: RequestContext): Promise<Watch> {
  const { alerts } = needHistory(store);
  const saved = request.watchlistId ? await needWatchlist(alerts, context.caller.id, request.watchlistId) : undefined;
  const base = saved?.watchlist ?? create(WatchlistSchema, { minConfidence: Event_Confidence.MEDIUM });
  const sites =
    saved && request.sites.length === 0
      ? await siteIndexOf(alerts, saved)
      : await SiteIndex.of((await checkSites(request.sites)).sites);
  const watchlist = {
    ...base,
    kinds: request.kinds.length > 0 ? [...new Set(request.kinds)] : base.kinds,
    minSeverity: request.minSeverity || base.minSeverity,
    minConfidence: request.minConfidence || base.minConfidence,
    conditions: request.conditions.length > 0 ? checkConditions(request.conditions) : base.conditions,
    siteCount: sites.size,
  };
  return { watchlist, sites };
}

async function* eventAlerts(
  deps: Deps,
  watch: Watch,
  createdAtMs: number,
  { after, through }: { after: number; through: number },
): AsyncGenerator<Alert> {
  const { events } = needHistory(deps.store);
  const { kinds } = watch.watchlist;
  const isWanted = ({ kind }: Event): boolean => kinds.length === 0 || kinds.includes(kind);
  const states = new Map<string, EventState>();
  const slice = new Slice();
  for (let from = after; from < through; ) {
    const { changes, reached } = await readChanges(events, { after: from, through }, isWanted);
    from = reached;
    if (slice.spent()) await slice.next();
    for (const change of changes) {
      if (slice.spent()) await slice.next();
      const { id, status, backfilled, startedAt, recordedAt } = change.event;
      const state = states.get(id);
      const sites = matchOf(watch, change);
      // What a backfill found in those days would have been news to a server that was running then.
      const wasNews = async (): Promise<boolean> =>
        startedAt >= createdAtMs || (!backfilled && isNews(events, deps.ingestion.kinds, change, createdAtMs));
      const verdict = sites
        ? await judgeMatch(watch, change, sites, { state, isNews: wasNews })
        : status === Event_Status.RETRACTED && judgeRetraction(watch, change, state);
      if (!verdict) continue;
      states.set(id, verdict.state);
      if (verdict.alert) yield toAlert(deps, watch.watchlist, verdict.alert, Number(recordedAt));
    }
  }
}
