import type { MessageInitShape } from "@bufbuild/protobuf";
import {
  type GetSeriesRequest,
  GetSeriesRequest_Step,
  type GetSeriesResponseSchema,
  type SeriesPointSchema,
  type SeriesSchema,
} from "../../../gen/worldmon/history/v1/history_pb.js";
import { invalid } from "../../base/errors.js";
import { nearest } from "../../base/nearest.js";
import { Slice } from "../../base/slices.js";
import { DAY_MS } from "../../base/time.js";
import {
  type CountSeries,
  needSeries,
  type RecordedSeries,
  type Series,
  unknownSeries,
} from "../../datasets/series/catalog.js";
import {
  countPoints,
  type Point,
  type PointQuery,
  providersUsed,
  recordedPoints,
} from "../../datasets/series/points.js";
import { STEPS } from "../../datasets/series/steps.js";
import type { Subject } from "../../datasets/series/subject.js";
import { cablesSubject } from "../../datasets/series/subjects.js";
import { coveredPeriods } from "../../ingest/counted-periods.js";
import type { Ingestion } from "../../ingest/ingestion.js";
import type { RequestContext } from "../../request/context.js";
import type { Deps } from "../../request/domain.js";
import { needHistory } from "../../request/history.js";
import { rangeOf } from "../../request/range.js";
import type { History, Period } from "../../store/history.js";
import { listRecorded, MIXED_VERSIONS } from "./list-series.js";

const MAX_POINTS = 20_000;
const DEFAULT_SPAN_MS = 30 * DAY_MS;

interface Read {
  points: Point[];
  note: string;
}

export async function getSeries(
  request: GetSeriesRequest,
  context: RequestContext,
  { store, ingestion }: Deps,
): Promise<MessageInitShape<typeof GetSeriesResponseSchema>> {
  const history = needHistory(store);
  const asked = [...new Map(request.ids.map(needSeries).map((series) => [series.id, series])).values()];
  await refuseUnknownCables(history, asked);
  const period = rangeOf(request, context.nowMs, DEFAULT_SPAN_MS);
  const step = request.step ? STEPS[GetSeriesRequest_Step[request.step] as keyof typeof STEPS] : undefined;
  const kinds = ingestion.kinds.filter(({ kind }) => asked.some((series) => "kind" in series && series.kind === kind));
  if (kinds.length > 0) await ingestion.prepare(kinds, context);

  const rows: MessageInitShape<typeof SeriesPointSchema>[] = [];
  const described: MessageInitShape<typeof SeriesSchema>[] = [];
  const subjects = new Set<Subject>();
  const slice = new Slice();
  for (const series of asked) {
    const { id, name, unit } = series;
    const query = { period, step, limit: MAX_POINTS - rows.length };
    const { points, note } = await ("kind" in series
      ? readCounts(history, ingestion, series, query, context.nowMs)
      : readRecorded(history, series, query));
    if (points.length > query.limit)
      throw invalid(`That is more than ${MAX_POINTS} points. Ask for a longer step, a shorter range or fewer ids.`);
    const first = rows.length;
    for (const { atMs, value, formulaVersion } of points)
      rows.push({ series: id, at: BigInt(atMs), value, formulaVersion });
    described.push({ id, name, unit, note, firstAt: rows[first]?.at, lastAt: rows[first] && rows.at(-1)?.at });
    if ("subject" in series && points.length > 0) subjects.add(series.subject);
    if (slice.spent()) await slice.next();
  }
  for (const subject of subjects) await cite(history, subject, period, context);
  return { points: rows, series: described };
}

async function readRecorded(history: History, series: RecordedSeries, query: PointQuery): Promise<Read> {
  const points = await recordedPoints(history.series, series, query);
  if (points.length === 0) return { points, note: "Nothing was recorded in this range." };
  const versions = new Set(points.map(({ formulaVersion }) => formulaVersion));
  return { points, note: versions.size > 1 ? MIXED_VERSIONS : "" };
}

/** A count is of a whole step, so the range is widened to whole steps. */
async function readCounts(
  history: History,
  ingestion: Ingestion,
  series: CountSeries,
  { period, step = STEPS.HOUR, limit }: PointQuery,
  nowMs: number,
): Promise<Read> {
  const startMs = step.startOf(Math.min(Math.max(period.startMs, 0), nowMs));
  const endMs = Math.min(step.next(step.startOf(Math.min(period.endMs, nowMs))) - 1, nowMs);
  const { covered, note } = await coveredPeriods(history.events, ingestion, series, { startMs, endMs });
  return { points: await countPoints(history, series, covered, { step, limit, nowMs }), note };
}

async function cite(history: History, subject: Subject, period: Period, context: RequestContext): Promise<void> {
  const used = await providersUsed(history.series, subject, period);
  for (const { provider, fetchedAtMs } of used) context.report(provider, { fetchedAtMs });
  if (used.length > 0) return;
  for (const provider of subject.providers)
    context.note(provider, "It is one of the formula's providers. Which of them gave these points was not recorded");
}

/** No list of cables ships with the server, so only the record can tell a cable from a misspelling. */
async function refuseUnknownCables(history: History, asked: readonly Series[]): Promise<void> {
  const cables = asked.filter((series) => "subject" in series && series.subject === cablesSubject);
  if (cables.length === 0) return;
  const known = (await listRecorded(history)).map(({ id }) => id).filter((id) => id.startsWith("cable/"));
  const unknown = cables.find(({ id }) => !known.includes(id));
  if (unknown)
    throw unknownSeries(unknown.id, nearest(unknown.id, known), ": a cable has one once a warning has been near it");
}
