import { quoted } from "../../base/errors.js";
import type { SeriesHistory, SeriesPoint } from "../history.js";
import { compress, decompress } from "./checksum.js";
import { insertRows, queryIn, type Sql } from "./database.js";
import type { Recorder, Turn } from "./recorder.js";

interface Series {
  id: number;
  name: string;
}

const seriesNamed = (sql: Sql, names: readonly string[]): Promise<Series[]> =>
  queryIn<Series>(sql, ["SELECT id, name FROM series", "name", "ORDER BY name"], names);

export function sqlSeries(sql: Sql, recorder: Recorder): SeriesHistory {
  return {
    record: ({ assessment, points }, lease) =>
      recorder.write(async (turn) => {
        await addPoints(turn, points);
        if (!assessment) return;
        const text = "INSERT INTO assessments VALUES ((SELECT coalesce(max(id), 0) + 1 FROM assessments), $1, $2, $3)";
        await turn.sql.query(text, [assessment.name, turn.recordedAtMs, compress(assessment.bytes)]);
      }, lease),

    async assessment(name, asOfMs = Number.MAX_SAFE_INTEGER) {
      const [row] = await sql.query<{ recorded_at: number; bytes: Uint8Array }>(
        `SELECT recorded_at, bytes FROM assessments WHERE name = $1 AND recorded_at <= $2
         ORDER BY recorded_at DESC, id DESC LIMIT 1`,
        [name, asOfMs],
      );
      if (!row) return undefined;
      const bytes = new Uint8Array(decompress(row.bytes, `A record of ${quoted(name, 160)}`));
      return { name, recordedAtMs: row.recorded_at, bytes };
    },

    async earliest(name) {
      const text = "SELECT min(recorded_at) AS at_ms FROM assessments WHERE name = $1";
      return (await sql.query<{ at_ms: number | null }>(text, [name]))[0]?.at_ms ?? undefined;
    },

    list: () =>
      sql.query(
        `SELECT name AS series, (SELECT min(at_ms) FROM series_points WHERE series_id = id) AS "startMs",
           (SELECT max(at_ms) FROM series_points WHERE series_id = id) AS "endMs"
         FROM series WHERE EXISTS (SELECT 1 FROM series_points WHERE series_id = id) ORDER BY name`,
      ),

    async points(names, { startMs, endMs }, stepMs, limit) {
      const inPeriod = "FROM series_points WHERE series_id = $1 AND at_ms BETWEEN $2 AND $3";
      const text = stepMs
        ? `SELECT at_ms, value FROM series_points WHERE series_id = $1
           AND at_ms IN (SELECT max(at_ms) ${inPeriod} GROUP BY at_ms - (at_ms % $5 + $5) % $5)`
        : `SELECT at_ms, value ${inPeriod}`;
      const points: SeriesPoint[] = [];
      for (const { id, name } of await seriesNamed(sql, names)) {
        if (points.length >= limit) break;
        const values = [id, startMs, endMs, limit - points.length, ...(stepMs ? [stepMs] : [])];
        const rows = await sql.query<{ at_ms: number; value: number }>(`${text} ORDER BY at_ms LIMIT $4`, values);
        for (const { at_ms, value } of rows) points.push({ series: name, atMs: at_ms, value });
      }
      return points;
    },
  };
}

async function addPoints({ sql, recordedAtMs }: Turn, points: readonly SeriesPoint[]): Promise<void> {
  const invalid = points.find(({ value }) => !Number.isFinite(value));
  if (invalid) throw new RangeError(`A point of ${invalid.series} has the value ${invalid.value}.`);
  const names = [...new Set(points.map(({ series }) => series))];
  const ids = new Map((await seriesNamed(sql, names)).map(({ name, id }) => [name, id]));
  for (const name of names.filter((each) => !ids.has(each))) {
    const text = "INSERT INTO series VALUES ((SELECT coalesce(max(id), 0) + 1 FROM series), $1) RETURNING id";
    for (const { id } of await sql.query<Series>(text, [name])) ids.set(name, id);
  }
  const rows = points.map(({ series, atMs, value }) => ({
    series_id: ids.get(series),
    at_ms: atMs,
    value,
    recorded_at: recordedAtMs,
  }));
  await insertRows(sql, "series_points", rows, "ON CONFLICT DO NOTHING");
}
