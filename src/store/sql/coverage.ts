// An unbroken time that a source covered is one row, however often it was extended, so reading it is quick. Each
// extension adds three numbers to `covered_ends`, which say how far the row reached at a past time.

import type { CoveredPeriod, Period } from "../history.js";
import { Parameters, type Sql } from "./database.js";
import type { Turn } from "./recorder.js";

interface Row {
  id: number;
  start_ms: number;
  end_ms: number;
}

/** Records only the parts that are new, so the rows of one source never overlap. */
export async function addCovered(turn: Turn, { source, startMs, endMs }: CoveredPeriod): Promise<void> {
  const known = await turn.sql.query<Row>(
    `SELECT id, start_ms, end_ms FROM covered_periods WHERE source = $1 AND end_ms >= $2 AND start_ms <= $3
     ORDER BY end_ms`,
    [source, startMs - 1, endMs],
  );
  let before: Row | undefined;
  for (const next of [...known, undefined]) {
    const gap = { startMs: before ? before.end_ms + 1 : startMs, endMs: next ? next.start_ms - 1 : endMs };
    if (gap.startMs <= gap.endMs) await fill(turn, { source, ...gap }, before?.id);
    before = next;
  }
}

async function fill({ sql, recordedAtMs }: Turn, gap: CoveredPeriod, extendedId: number | undefined): Promise<void> {
  const [{ id }] = (await (extendedId === undefined
    ? sql.query<Row>(
        `INSERT INTO covered_periods
         VALUES ((SELECT coalesce(max(id), 0) + 1 FROM covered_periods), $1, $2, $3, $4, $4) RETURNING id`,
        [gap.source, gap.startMs, gap.endMs, recordedAtMs],
      )
    : sql.query<Row>("UPDATE covered_periods SET end_ms = $1, extended_at = $2 WHERE id = $3 RETURNING id", [
        gap.endMs,
        recordedAtMs,
        extendedId,
      ]))) as [Row];
  await sql.query(
    `INSERT INTO covered_ends VALUES ($1, $2, $3)
     ON CONFLICT (period_id, recorded_at) DO UPDATE SET end_ms = excluded.end_ms`,
    [id, recordedAtMs, gap.endMs],
  );
}

export async function coveredPeriods(
  sql: Sql,
  sources: readonly string[],
  period: Period,
  asOfMs: number | undefined,
): Promise<CoveredPeriod[]> {
  const parameters = new Parameters(sql.dialect);
  const end =
    asOfMs === undefined
      ? "end_ms"
      : `(SELECT e.end_ms FROM covered_ends e WHERE period_id = p.id AND e.recorded_at <= ${parameters.add(asOfMs)}
          ORDER BY e.recorded_at DESC LIMIT 1)`;
  // One row for them all, as the driver takes longer to hand over a row than SQLite to find it.
  const [row] = await sql.query<{ lines: string | null }>(
    `SELECT string_agg(start_ms || ' ' || ${end} || ' ' || source, '\n' ORDER BY source, end_ms) AS lines
     FROM covered_periods p WHERE source IN ${parameters.list(sources, "text")}
     AND end_ms >= ${parameters.add(period.startMs)} AND start_ms <= ${parameters.add(period.endMs)}`,
    parameters.values,
  );
  const joined: CoveredPeriod[] = [];
  for (const line of row?.lines?.split("\n") ?? []) {
    const [from, reached, ...words] = line.split(" ");
    const [source, startMs, endMs] = [words.join(" "), Number(from), Number(reached)];
    if (endMs < Math.max(startMs, period.startMs)) continue;
    const last = joined.at(-1);
    if (last?.source === source && last.endMs + 1 >= startMs) last.endMs = endMs;
    else joined.push({ source, startMs, endMs });
  }
  return joined;
}
