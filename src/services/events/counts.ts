import { type Event_Kind, Event_Severity } from "../../../gen/worldmon/events/v1/event_pb.js";
import {
  type GetEventCountsRequest,
  GetEventCountsRequest_Grouping as Grouping,
} from "../../../gen/worldmon/events/v1/events_pb.js";
import { invalid } from "../../base/errors.js";
import { addTo, groupBy } from "../../base/maps.js";
import { firstIndex } from "../../base/order.js";
import { countEvents } from "../../datasets/events/counts.js";
import { readLatest } from "../../datasets/events/latest.js";
import type { Selection } from "../../datasets/events/selection.js";
import type { KindCoverage } from "../../ingest/kind-coverage.js";
import { toCoverage } from "../../ingest/kind-coverage.js";
import type { RequestContext } from "../../request/context.js";
import type { EventCount, Period } from "../../store/history.js";
import { coverageFor, type EventDeps, pastTime, periodOf, prepare, selectionOf } from "./question.js";
import { stepsOf, unitOf } from "./steps.js";

const MAX_ROWS = 20_000;
const SEVERITIES = [Event_Severity.MINOR, Event_Severity.MODERATE, Event_Severity.SEVERE, Event_Severity.EXTREME];

type Group = Event_Kind | Event_Severity | string;

export async function getEventCounts(deps: EventDeps, request: GetEventCountsRequest, context: RequestContext) {
  const { history } = deps;
  const asOfMs = pastTime(request.asOf, "as_of", context);
  const period = periodOf(request, asOfMs ?? context.nowMs);
  const steps = stepsOf(period, request.step);
  const selection = await selectionOf(request, context);
  await prepare(deps, context, selection.kinds, asOfMs);
  const coverage = await coverageFor(deps, context, selection, period, asOfMs);

  const { groupBy: grouping } = request;
  const count = (at: number | undefined): Promise<EventCount[]> =>
    countEvents(
      history.events,
      { ...selection, period, asOfMs: at },
      unitOf(request.step),
      grouping === Grouping.COUNTRY,
    );
  // A count takes many reads, between which events may be revised.
  const counts = asOfMs === undefined ? (await readLatest(history, context.nowMs, count)).result : await count(asOfMs);
  return { counts: rowsOf(counts, steps, grouping, selection, coverage), coverage: coverage.map(toCoverage) };
}

function rowsOf(
  counts: readonly EventCount[],
  steps: readonly Period[],
  grouping: Grouping,
  { countries, minSeverity = 0 }: Selection,
  coverage: readonly KindCoverage[],
) {
  const field = grouping === Grouping.COUNTRY ? "country" : grouping === Grouping.SEVERITY ? "severity" : "kind";
  const expected: readonly Group[] = {
    kind: coverage.map(({ kind }) => kind),
    severity: SEVERITIES.filter((severity) => severity >= minSeverity),
    country: countries ?? [],
  }[field];
  // A country that was not asked for would get only the events that it shares with those that were.
  const asked = counts.filter(({ country }) => country === undefined || (countries?.includes(country) ?? true));
  const byStep = groupBy(asked, ({ atMs }) => firstEndingAfter(steps, atMs));
  const rows = [];
  for (const [index, step] of steps.entries()) {
    const recorded = new Set<Group>(coverage.filter((row) => covers(row, step)).map(({ kind }) => kind));
    const isComplete = (group: Group): boolean =>
      field === "kind" ? recorded.has(group) : recorded.size === coverage.length;
    const totals = new Map<Group, number>(expected.filter(isComplete).map((group) => [group, 0]));
    for (const row of byStep.get(index) ?? []) addTo(totals, row[field] ?? "", row.count);
    for (const [group, count] of [...totals].sort(([a], [b]) => (a < b ? -1 : 1)))
      rows.push({ at: BigInt(step.startMs), [field]: group || undefined, count, complete: isComplete(group) });
    if (rows.length > MAX_ROWS)
      throw invalid(`The answer has more than ${MAX_ROWS} rows. Give a longer step, a shorter range or more filters.`);
  }
  return rows;
}

function covers({ seesArea, gaps }: KindCoverage, { startMs, endMs }: Period): boolean {
  const gap = gaps[firstEndingAfter(gaps, startMs)];
  return seesArea && (!gap || gap.startMs > endMs);
}

function firstEndingAfter(periods: readonly Period[], ms: number): number {
  return firstIndex(periods.length, (index) => (periods[index] as Period).endMs >= ms);
}
