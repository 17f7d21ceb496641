import type { MessageInitShape } from "@bufbuild/protobuf";
import type { ListSeriesRequest, ListSeriesResponseSchema } from "../../../gen/worldmon/history/v1/history_pb.js";
import { groupBy } from "../../base/maps.js";
import { type Position, sortedBy } from "../../base/order.js";
import { countSeries, seriesById } from "../../datasets/series/catalog.js";
import { idOfKey } from "../../datasets/series/keys.js";
import { STEPS } from "../../datasets/series/steps.js";
import type { SeriesName } from "../../datasets/series/subject.js";
import { coveredPeriods } from "../../ingest/counted-periods.js";
import type { Ingestion } from "../../ingest/ingestion.js";
import type { RequestContext } from "../../request/context.js";
import type { Deps } from "../../request/domain.js";
import { needHistory } from "../../request/history.js";
import { pageSorted } from "../../request/pages.js";
import type { History, Period } from "../../store/history.js";

export const MIXED_VERSIONS =
  "Its points come from more than one version of the formula, and cannot be compared across versions.";

interface Listed extends SeriesName {
  firstAt: bigint;
  lastAt: bigint;
  note: string;
}

const positionOf = ({ id }: Listed): Position => [0, id];

function listed({ id, name, unit }: SeriesName, periods: readonly Period[], note = ""): Listed {
  const firstAt = BigInt(Math.min(...periods.map(({ startMs }) => startMs)));
  return { id, name, unit, firstAt, lastAt: BigInt(Math.max(...periods.map(({ endMs }) => endMs))), note };
}

export async function listRecorded(history: History): Promise<Listed[]> {
  const versionsById = groupBy(await history.series.list(), ({ series }) => idOfKey(series) ?? "");
  return [...versionsById].flatMap(([id, versions]) => {
    const series = seriesById(id);
    return series ? listed(series, versions, versions.length > 1 ? MIXED_VERSIONS : "") : [];
  });
}

async function listCounts(history: History, ingestion: Ingestion, nowMs: number): Promise<Listed[]> {
  const { startOf, next, unitMs } = STEPS.HOUR;
  const all: Listed[] = [];
  for (const series of ingestion.kinds.map(({ kind }) => countSeries(kind))) {
    const { covered } = await coveredPeriods(history.events, ingestion, series, { startMs: 0, endMs: nowMs });
    const wholeHours = covered
      .map(({ startMs, endMs }) => ({ startMs: next(startOf(startMs - 1)), endMs: startOf(endMs + 1) - unitMs }))
      .filter(({ startMs, endMs }) => startMs <= endMs);
    if (wholeHours.length > 0)
      all.push(listed(series, wholeHours, `For one country, ask for ${series.id}/JP or the like.`));
  }
  return all;
}

export async function listSeries(
  { query }: ListSeriesRequest,
  context: RequestContext,
  { store, ingestion }: Deps,
): Promise<MessageInitShape<typeof ListSeriesResponseSchema>> {
  const history = needHistory(store);
  const text = query.toLowerCase();
  const all = [...(await listRecorded(history)), ...(await listCounts(history, ingestion, context.nowMs))];
  const matching = all.filter(({ id, name }) => id.toLowerCase().includes(text) || name.toLowerCase().includes(text));
  const { items, pagination } = pageSorted(context, sortedBy(matching, positionOf), positionOf);
  return { series: items, pagination };
}
