import { sum } from "../../base/numbers.js";
import { Slice } from "../../base/slices.js";
import { DAY_MS, floorTo, HOUR_MS, isoDate } from "../../base/time.js";
import { FORMULA_VERSION, versionsUpTo } from "../../models/risk-formula.js";
import { damagedDocument } from "../../store/error.js";
import type { DocumentKey, Documents } from "../../store/store.js";
import { parseDocument, transact } from "../../store/transact.js";
import { Day, RISK_DAYS } from "../series/daily-scores.js";

const KEPT_DAYS = 90;
/** A later computation replaces the day's record unless it has lost more than a tenth of the coverage. */
const COVERAGE_TO_REPLACE = 0.9;

export interface StoredDay {
  date: string;
  formulaVersion: number;
  day: Day;
}

const keyOf = (dayMs: number, version = FORMULA_VERSION): DocumentKey => ({
  collection: RISK_DAYS,
  id: `${version}:${isoDate(dayMs)}`,
});
const totalCoverage = (day: Day): number => sum(Object.values(day).map(({ coverage }) => coverage));

function parseDay(key: DocumentKey, stored: unknown): Day | undefined {
  const { success, data } = Day.optional().safeParse(stored);
  if (!success) throw damagedDocument(key);
  return data;
}

/** Scores by UTC day: one document a day, which expires after KEPT_DAYS. */
export class RiskHistory {
  #written = { hourMs: 0, coverage: 0 };
  #pastReadAtMs = 0;
  /** Past days do not change, unless a backup is restored, so they are read once an hour. */
  readonly #past = new Map<number, StoredDay | undefined>();

  constructor(private readonly documents: Documents) {}

  /** Writes at most once an hour, or sooner when inputs that were missing have arrived. */
  async record(day: Day, nowMs: number): Promise<void> {
    const written = { hourMs: floorTo(nowMs, HOUR_MS), coverage: totalCoverage(day) };
    if (written.hourMs === this.#written.hourMs && written.coverage * COVERAGE_TO_REPLACE <= this.#written.coverage)
      return;
    const dayMs = floorTo(nowMs, DAY_MS);
    const key = keyOf(dayMs);
    await transact(this.documents, [key], (transaction) => {
      const stored = parseDay(key, transaction.get(key)) ?? {};
      if (written.coverage >= totalCoverage(stored) * COVERAGE_TO_REPLACE)
        transaction.set(key, day, dayMs + KEPT_DAYS * DAY_MS);
    });
    this.#written = written;
  }

  /** Those of the `count` days before today that are stored, oldest first. */
  async before(nowMs: number, count: number): Promise<StoredDay[]> {
    if (floorTo(nowMs, HOUR_MS) !== this.#pastReadAtMs) this.#past.clear();
    this.#pastReadAtMs = floorTo(nowMs, HOUR_MS);
    const days: StoredDay[] = [];
    const slice = new Slice();
    for (let dayMs = floorTo(nowMs, DAY_MS) - count * DAY_MS; dayMs + DAY_MS <= nowMs; dayMs += DAY_MS) {
      if (!this.#past.has(dayMs)) this.#past.set(dayMs, await this.#read(dayMs));
      const day = this.#past.get(dayMs);
      if (day) days.push(day);
      if (slice.spent()) await slice.next();
    }
    return days;
  }

  /** The day of an upgrade is stored under two versions, and the newer is given. */
  async #read(dayMs: number): Promise<StoredDay | undefined> {
    for (const formulaVersion of versionsUpTo(FORMULA_VERSION)) {
      const key = keyOf(dayMs, formulaVersion);
      const [document] = await this.documents.read([key]);
      const day = parseDay(key, parseDocument(document));
      if (day) return { date: isoDate(dayMs), formulaVersion, day };
    }
    return undefined;
  }
}
