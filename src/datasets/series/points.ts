import { Event_Confidence } from "../../../gen/worldmon/events/v1/event_pb.js";
import { addTo } from "../../base/maps.js";
import { floorTo, HOUR_MS } from "../../base/time.js";
import type { History, Period, SeriesHistory } from "../../store/history.js";
import type { Provider } from "../../upstream/provider.js";
import { readLatest } from "../events/latest.js";
import type { CountSeries, RecordedSeries } from "./catalog.js";
import { fetchedKey, lastPoints, seriesKey } from "./keys.js";
import { type Step, wholeSteps } from "./steps.js";
import type { Subject } from "./subject.js";

const MOST_UNITS_IN_STEP = 31;

export interface Point {
  atMs: number;
  value: number;
  formulaVersion?: number;
}

export interface PointQuery {
  period: Period;
  step?: Step | undefined;
  /** Reading stops once there are more points than this, so a longer list is incomplete. */
  limit: number;
}

/** Oldest first, over all versions of the formula. With a step, the last value in each, dated at its start. */
export async function recordedPoints(
  history: SeriesHistory,
  { id, subject }: RecordedSeries,
  { period, step, limit }: PointQuery,
): Promise<Point[]> {
  const points: Point[] = [];
  const mostRows = (limit + 1) * (step ? MOST_UNITS_IN_STEP : 1);
  for (let formulaVersion = 1; formulaVersion <= subject.formulaVersion; formulaVersion++) {
    for (const { atMs, value } of await history.points([seriesKey(id, formulaVersion)], period, step?.unitMs, mostRows))
      points.push({ atMs, value, formulaVersion });
  }
  points.sort((a, b) => a.atMs - b.atMs);
  if (!step) return points;
  const lastByStep = new Map(points.map((point) => [step.startOf(point.atMs), point]));
  return [...lastByStep].map(([atMs, point]) => ({ ...point, atMs }));
}

/** The value now. Undefined during a gap: a steady value has a point in every hour, so an older one is not current. */
export async function currentPoint(
  history: SeriesHistory,
  { id, subject: { formulaVersion, everyMs } }: RecordedSeries,
  nowMs: number,
): Promise<Point | undefined> {
  const period = { startMs: floorTo(nowMs - 2 * everyMs, HOUR_MS), endMs: nowMs };
  const [point] = await lastPoints(history, [seriesKey(id, formulaVersion)], period);
  return point && { atMs: point.atMs, value: point.value, formulaVersion };
}

/** The number of events that began in each step that lies wholly inside one of the `covered` periods. */
export async function countPoints(
  history: History,
  { kind, country }: CountSeries,
  covered: readonly Period[],
  { step, limit, nowMs }: { step: Step; limit: number; nowMs: number },
): Promise<Point[]> {
  const starts: number[] = [];
  for (const period of covered)
    for (const atMs of wholeSteps(step, period)) if (starts.length <= limit) starts.push(atMs);
  const [firstMs, lastMs] = [starts[0], starts.at(-1)];
  if (firstMs === undefined || lastMs === undefined) return [];
  const query = {
    // The store counts events that began earlier at the start of the period, which this keeps out of the first step.
    period: { startMs: firstMs - 1, endMs: step.next(lastMs) - 1 },
    kinds: [kind],
    minConfidence: Event_Confidence.MEDIUM,
    ...(country && { countries: [country] }),
  };
  const totals = new Map<number, number>();
  const { result } = await readLatest(history, nowMs, (asOfMs) =>
    history.events.count({ ...query, asOfMs }, step.unitMs, false),
  );
  for (const { atMs, count } of result) addTo(totals, step.startOf(atMs), count);
  return starts.map((atMs) => ({ atMs, value: totals.get(atMs) ?? 0 }));
}

/** The providers that the subject drew on in the period, each with its last fetch. */
export async function providersUsed(
  history: SeriesHistory,
  { name, providers }: Subject,
  period: Period,
): Promise<{ provider: Provider; fetchedAtMs: number }[]> {
  const byKey = new Map(providers.map((provider) => [fetchedKey(name, provider.id), provider]));
  const points = await lastPoints(history, [...byKey.keys()], period);
  return points.map(({ series, value }) => ({ provider: byKey.get(series) as Provider, fetchedAtMs: value }));
}
