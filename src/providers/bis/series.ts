import { z } from "zod";
import { parseNumber } from "../../base/numbers.js";
import { compareText } from "../../base/order.js";
import { isoDate, isoQuarter, SECOND_MS } from "../../base/time.js";
import { csvRows } from "../../feeds/csv.js";
import type { FeedIo, Loaded } from "../../feeds/feed.js";
import { readRecords } from "../../feeds/records.js";
import { countryByCode } from "../../reference/countries.js";
import { Failure } from "../../upstream/failure.js";
import type { Endpoint } from "../../upstream/provider.js";

const statistics: Endpoint = {
  id: "statistics",
  baseUrl: "https://stats.bis.org/api/v1/data",
  timeoutMs: 30 * SECOND_MS,
};

/** A slice of one of the BIS's tables. */
export interface Dataset {
  flow: string;
  /** The column that holds the country. */
  area: string;
  /** The value of each dimension, in the table's order. `+` joins values, and empty means all. */
  key: Readonly<Record<string, string>>;
  /** A series with nothing this recent has ended. */
  monthsBack: number;
}

export interface Point {
  period: string;
  /** The period's first month, counted from January 1970. */
  month: number;
  value: number;
  cells: Readonly<Record<string, string>>;
}

interface Area {
  countryCode: string;
  countryName: string;
}

const Row = z.record(z.string(), z.string());
const PERIOD = /^(\d{4})-(?:(0[1-9]|1[0-2])|Q([1-4]))$/;

function toPoint(cells: Record<string, string>, { key }: Dataset): Point | undefined {
  if (Object.entries(key).some(([name, values]) => values && !values.split("+").includes(cells[name] ?? "")))
    return undefined;
  const { TIME_PERIOD: period = "", OBS_VALUE: text = "" } = cells;
  if (text === "" || text === "NaN") return undefined;
  const [, year, month, quarter] = PERIOD.exec(period) ?? [];
  const value = parseNumber(text);
  if (!year || value === undefined) throw new Error("unreadable period or value");
  return {
    period,
    month: (Number(year) - 1970) * 12 + (month ? Number(month) - 1 : (Number(quarter) - 1) * 3),
    value,
    cells,
  };
}

/** Undefined for aggregates such as 4T and XW. The euro area is kept, as its members have no policy rate. */
function areaOf(code: string): Area | undefined {
  const countryName = code === "XM" ? "Euro area" : /^[A-Z]{2}$/.test(code) ? countryByCode(code)?.name : undefined;
  return countryName ? { countryCode: code, countryName } : undefined;
}

/** One record for each economy that still reports, by code. `toRecord` gets its points newest first. */
export async function loadAreas<Result>(
  io: FeedIo,
  dataset: Dataset,
  toRecord: (area: Area, points: [Point, ...Point[]]) => Result,
): Promise<Loaded<Result[]>> {
  const { flow, key, monthsBack } = dataset;
  const now = new Date(io.nowMs);
  const startMs = Date.UTC(now.getUTCFullYear(), now.getUTCMonth() - monthsBack);
  const query = { format: "csv", startPeriod: key.FREQ === "Q" ? isoQuarter(startMs) : isoDate(startMs).slice(0, 7) };
  const request = {
    endpoint: statistics,
    path: `/${flow}/${Object.values(key).join(".")}`,
    query,
    headers: { accept: "text/csv" },
  };
  const columns = [...Object.keys(key), "TIME_PERIOD", "OBS_VALUE"];
  const records = await io.fetch(request, (reply) =>
    readRecords(csvRows(reply.chunks, columns), Row, (cells) => toPoint(cells, dataset)),
  );
  const points = records.value.sort((a, b) => b.month - a.month);
  const newestMonth = points[0]?.month ?? 0;
  const byArea = new Map<string, [Point, ...Point[]]>();
  for (const point of points) {
    const code = point.cells[dataset.area] ?? "";
    if (byArea.has(code)) byArea.get(code)?.push(point);
    else if (newestMonth - point.month <= monthsBack) byArea.set(code, [point]);
  }
  const value = [...byArea]
    .sort(([a], [b]) => compareText(a, b))
    .flatMap(([code, own]) => {
      const area = areaOf(code);
      return area ? [toRecord(area, own)] : [];
    });
  if (value.length === 0) throw new Failure("unreadable", "answered without any economy");
  return { ...records, value, dataAtMs: Date.UTC(1970, newestMonth) };
}
