// Thresholds on series. One alerts when it is crossed, and again only after the value has gone back by its margin.

import { Alert_Type } from "../../../gen/worldmon/alerts/v1/alert_pb.js";
import type { Condition } from "../../../gen/worldmon/alerts/v1/watchlist_pb.js";
import { ApiError, invalid } from "../../base/errors.js";
import { HOUR_MS } from "../../base/time.js";
import { needSeries, seriesById } from "../../datasets/series/catalog.js";
import { countPoints, currentPoint, type Point, recordedPoints } from "../../datasets/series/points.js";
import { STEPS } from "../../datasets/series/steps.js";
import { coveredPeriods } from "../../ingest/counted-periods.js";
import type { Deps } from "../../request/domain.js";
import { needHistory } from "../../request/history.js";
import type { StoredWatchlist } from "../../store/alerts.js";
import type { Period } from "../../store/history.js";
import { derivedId } from "./ids.js";
import type { AlertContent, Finding } from "./raise.js";

const DEFAULT_MARGIN_SHARE = 0.05;
/** A point a minute for the longest preview. */
const MAX_POINTS = 130_000;

/** Stored as JSON, so fields may only be added. */
interface ConditionState {
  isMet: boolean;
  /** Values up to this time have been looked at. */
  throughMs: number;
}

/** Gives each series its usual spelling. */
export function checkConditions(conditions: readonly Condition[]): Condition[] {
  const subjects: string[] = [];
  return conditions.map((given, index) => {
    try {
      if ((given.above === undefined) === (given.below === undefined)) throw invalid("Give it either above or below.");
      const condition = { ...given, series: needSeries(given.series).id };
      const first = subjects.indexOf(conditionSubject(condition));
      if (first >= 0) throw invalid(`It is the same as conditions[${first}].`);
      subjects.push(conditionSubject(condition));
      return condition;
    } catch (error) {
      throw error instanceof ApiError ? invalid(`conditions[${index}]: ${error.message}`) : error;
    }
  });
}

export const describeThreshold = ({ above, below }: Condition): string =>
  above === undefined ? `below ${below}` : `above ${above}`;

export const conditionSubject = (condition: Condition): string =>
  `condition:${condition.series} ${describeThreshold(condition)}`;

/** How far the value is past the threshold. */
const excessOf = ({ above, below = 0 }: Condition, value: number): number =>
  above === undefined ? below - value : value - above;

export const isMet = (condition: Condition, value: number): boolean => excessOf(condition, value) > 0;

export async function findCrossings(
  deps: Deps,
  watchlists: readonly StoredWatchlist[],
  nowMs: number,
): Promise<Finding[]> {
  const subjects = watchlists.flatMap(({ watchlist }) => watchlist.conditions.map(conditionSubject));
  const rows = await needHistory(deps.store).alerts.states([...new Set(subjects)]);
  const states = new Map(rows.map((row) => [`${row.watchlistId} ${row.subject}`, row.state]));
  const findings: Finding[] = [];
  for (const { watchlist } of watchlists)
    for (const condition of watchlist.conditions) {
      const [watchlistId, subject] = [watchlist.id, conditionSubject(condition)];
      const known = states.get(`${watchlistId} ${subject}`);
      const before = known
        ? (JSON.parse(known) as ConditionState)
        : await stateAt(deps, condition, Number(watchlist.updatedAt));
      const { state, alerts } = await follow(deps, condition, before, nowMs);
      if (JSON.stringify(state) === known) continue;
      const named = alerts.map((alert) => ({
        ...alert,
        id: derivedId("al", watchlistId, subject, Number(alert.crossing?.at)),
      }));
      findings.push({ watchlistId, subject, state: JSON.stringify(state), alerts: named });
    }
  return findings;
}

/** The alerts of a condition that was set at the start of the period. */
export async function crossingsIn(
  deps: Deps,
  condition: Condition,
  { startMs, endMs }: Period,
): Promise<AlertContent[]> {
  return (await follow(deps, condition, await stateAt(deps, condition, startMs), endMs)).alerts;
}

/** Undefined during a gap in the series. */
export async function valueAt(deps: Deps, condition: Condition, atMs: number): Promise<Point | undefined> {
  const series = seriesById(condition.series);
  if (series && "subject" in series) return currentPoint(needHistory(deps.store).series, series, atMs);
  return (await valuesIn(deps, condition, { startMs: atMs - 2 * HOUR_MS, endMs: atMs })).at(-1);
}

async function stateAt(deps: Deps, condition: Condition, atMs: number): Promise<ConditionState> {
  const point = await valueAt(deps, condition, atMs);
  return { isMet: !!point && isMet(condition, point.value), throughMs: point?.atMs ?? atMs - 1 };
}

async function follow(deps: Deps, condition: Condition, from: ConditionState, nowMs: number) {
  const margin = condition.margin ?? Math.abs(condition.above ?? condition.below ?? 0) * DEFAULT_MARGIN_SHARE;
  // After a clock that ran ahead is corrected, values come from before the time that was reached.
  const state = { ...from, throughMs: Math.min(from.throughMs, nowMs) };
  const alerts: AlertContent[] = [];
  for (const { atMs, value } of await valuesIn(deps, condition, { startMs: state.throughMs + 1, endMs: nowMs })) {
    if (!state.isMet && isMet(condition, value)) {
      const title = `${seriesById(condition.series)?.name} is ${value}, ${describeThreshold(condition)}`;
      alerts.push({ type: Alert_Type.CONDITION_MET, title, crossing: { condition, value, at: BigInt(atMs) } });
    }
    state.isMet = excessOf(condition, value) > (state.isMet ? -margin : 0);
    state.throughMs = atMs;
  }
  return { state, alerts };
}

/** Oldest first. A count of events is that of a wholly recorded hour, dated at the hour's end. */
async function valuesIn({ store, ingestion, clock }: Deps, condition: Condition, period: Period): Promise<Point[]> {
  const history = needHistory(store);
  const series = seriesById(condition.series);
  if (!series || period.startMs > period.endMs) return [];
  if ("subject" in series) return recordedPoints(history.series, series, { period, limit: MAX_POINTS });
  const hours = { startMs: period.startMs - HOUR_MS, endMs: period.endMs };
  const { covered } = await coveredPeriods(history.events, ingestion, series, hours);
  const points = await countPoints(history, series, covered, {
    step: STEPS.HOUR,
    limit: MAX_POINTS,
    nowMs: clock.now(),
  });
  return points.map(({ atMs, value }) => ({ atMs: atMs + HOUR_MS, value })).filter(({ atMs }) => atMs <= period.endMs);
}
