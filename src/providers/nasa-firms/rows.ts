import { FireDetection_Confidence as Confidence } from "../../../gen/worldmon/wildfire/v1/wildfire_pb.js";
import { parseNumber } from "../../base/numbers.js";
import { MINUTE_MS, parseUtc } from "../../base/time.js";
import { csvRows } from "../../feeds/csv.js";
import type { Loaded } from "../../feeds/feed.js";
import { reportedPoint } from "../../geo/geometry.js";
import { SATELLITES, spotOf } from "../../models/fires/spot.js";
import { type FireRow, type FireTable, FireTableBuilder, flagsOf } from "../../models/fires/table.js";
import type { Reply } from "../../upstream/reply.js";

const REQUIRED = ["latitude", "longitude", "acq_date", "acq_time", "satellite", "confidence", "frp"];

const SATELLITE_BY_CODE = new Map(SATELLITES.flatMap(({ codes }, index) => codes.map((code) => [code, index])));

// The files spell the word, and the area API gives its first letter.
const CONFIDENCE_BY_WORD = new Map(
  Object.entries({ low: Confidence.LOW, nominal: Confidence.NOMINAL, high: Confidence.HIGH }).flatMap(
    ([word, level]) => [
      [word, level],
      [word.charAt(0), level],
    ],
  ),
);

function confidenceIn(text = ""): Confidence {
  const percent = parseNumber(text);
  if (percent === undefined) return CONFIDENCE_BY_WORD.get(text) ?? Confidence.CONFIDENCE_UNSPECIFIED;
  if (percent < 0 || percent > 100) return Confidence.CONFIDENCE_UNSPECIFIED;
  return percent < 30 ? Confidence.LOW : percent < 80 ? Confidence.NOMINAL : Confidence.HIGH;
}

// Each replaces those before it: ultra real time, real time, near real time, and the archive, which has no suffix.
const STAGES = ["URT", "RT", "NRT", ""];

/** From a version such as `2.0NRT`. One that is missing or unknown ranks lowest. */
function stageIn(version = ""): number {
  return version ? Math.max(0, STAGES.indexOf(version.replace(/^[\d.]+/, ""))) : 0;
}

/** NaN for an empty cell, and for a fill value such as -999, which no measurement can be. */
function measured(text: string | undefined, least: number): number {
  const value = parseNumber(text);
  return value !== undefined && value >= least ? value : Number.NaN;
}

/** HHMM, which the area API does not pad: `3` is 00:03. */
function minuteOfDay(text = ""): number | undefined {
  const [hours, minutes] = [Math.floor(Number(text) / 100), Number(text) % 100];
  return /^\d{1,4}$/.test(text) && hours < 24 && minutes < 60 ? hours * 60 + minutes : undefined;
}

function toRow(cells: Record<string, string>, dayMs: number | undefined): FireRow | undefined {
  const point = reportedPoint(parseNumber(cells.latitude), parseNumber(cells.longitude));
  const minute = minuteOfDay(cells.acq_time);
  const satellite = SATELLITE_BY_CODE.get(cells.satellite ?? "");
  if (!point || dayMs === undefined || minute === undefined || satellite === undefined) return undefined;
  return {
    minute: dayMs / MINUTE_MS + minute,
    spot: spotOf(point.latitude, point.longitude, satellite),
    brightnessK: measured(cells.bright_ti4 ?? cells.brightness, 1),
    frpMw: measured(cells.frp, 0),
    flags: flagsOf(confidenceIn(cells.confidence), cells.daynight ?? "", stageIn(cells.version)),
  };
}

/** Reads any FIRMS CSV by column name, as it arrives. */
export async function readFires(reply: Reply): Promise<Loaded<FireTable>> {
  const builder = new FireTableBuilder();
  const counts = { read: 0, dropped: 0 };
  let date: string | undefined;
  let dayMs: number | undefined;
  for await (const cells of csvRows(reply.chunks, REQUIRED)) {
    if (cells && cells.acq_date !== date) {
      date = cells.acq_date ?? "";
      // A later year than this would not fit the table's minutes.
      dayMs = /^2\d{3}-\d\d-\d\d$/.test(date) ? parseUtc(date) : undefined;
    }
    const row = cells && toRow(cells, dayMs);
    if (row) builder.add(row);
    counts[row ? "read" : "dropped"]++;
  }
  const value = await builder.build();
  const [newest] = value.minutes;
  return { value, ...counts, dataAtMs: newest === undefined ? undefined : newest * MINUTE_MS };
}
