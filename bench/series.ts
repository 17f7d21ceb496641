// How much history the risk scores take in a day at worst: every country has every component, the scores are asked for
// all the time, each GDELT file moves every country's figures, and each aircraft snapshot changes the answer.

import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { create } from "@bufbuild/protobuf";
import { round } from "../src/base/numbers.js";
import { HOUR_MS, isoSecond, MINUTE_MS } from "../src/base/time.js";
import { riskSubject } from "../src/datasets/series/subjects.js";
import { AnswerWriter } from "../src/datasets/series/writer.js";
import { allCountries } from "../src/reference/countries.js";
import { needHistory } from "../src/request/history.js";
import { openSqliteStore } from "../src/store/sqlite/index.js";
import { figure } from "./support/figures.js";

const HOURS = Number(process.argv[2] ?? 24);
const FILE_MS = 15 * MINUTE_MS;
/** A file arrives between two aircraft snapshots, so each makes a record of its own. */
const FILE_DELAY_MS = 5 * MINUTE_MS;
const START_MS = Date.UTC(2026, 9, 14);

/** A whole number below `limit`, which depends only on the seeds. */
const noise = (limit: number, a: number, b: number): number =>
  Math.floor((Math.abs(Math.sin(a * 127.1 + b * 311.7) * 43758.5453) % 1) * limit);

function scoresAt(nowMs: number) {
  const file = Math.floor((nowMs - START_MS - FILE_DELAY_MS) / FILE_MS) + 1;
  const snapshot = Math.floor((nowMs - START_MS) / FILE_MS);
  const ciiScores = allCountries().map(({ alpha2, name: countryName }, country) => {
    const part = (name: string, seed: number, provider: string, evidence: string) => {
      const [score, weight] = [noise(1000, country, seed) / 10, noise(300, country, seed + 0.5) / 1000];
      return { name, score, weight, provider, evidence };
    };
    const coded = (seed: number, subject: string): string =>
      `${noise(200, country, seed)} of ${noise(5000, country, file)} articles were machine-coded as ${subject} (worldwide 4.2 %), in the 24 hours to ${isoSecond(START_MS + file * FILE_MS)}`;
    const aircraftSeed = country % 8 === 0 ? snapshot : -4;
    const components = [
      part("armed_reports", file + 0.1, "gdelt", coded(file + 0.1, "armed violence")),
      part("protest_reports", file + 0.2, "gdelt", coded(file + 0.2, "protest")),
      part(
        "deaths",
        -1,
        "ucdp",
        `${noise(900, country, -1)} deaths in organised violence in 2026-08, by provisional records`,
      ),
      part(
        "displacement",
        -2,
        "unhcr",
        `${noise(1e6, country, -2)} people displaced in 2025, against a population of ${noise(1e8, country, -2.2)}`,
      ),
      part("outages", -3, "ioda", "No national internet outage was detected in the last 7 days"),
      part(
        "military_flights",
        aircraftSeed,
        "adsb-lol",
        `1 of ${noise(30, country, aircraftSeed)} military aircraft heard over it are foreign`,
      ),
    ];
    const combinedScore = round(
      components.reduce((total, { score }) => total + score / 6, 0),
      1,
    );
    const coverage = noise(1000, country, file + 0.3) / 1000;
    const bounds = { scoreLow: round(combinedScore * coverage, 1), scoreHigh: round(100 - coverage * 60, 1) };
    return { region: alpha2, countryName, combinedScore, coverage, ...bounds, components, computedAt: BigInt(nowMs) };
  });
  const sources = riskSubject.providers.map(({ id, attribution, url }) => ({
    provider: id,
    attribution,
    url,
    state: 1,
    fetchedAt: BigInt(nowMs),
  }));
  return create(riskSubject.schema, { ciiScores, sources, formulaVersion: 1 });
}

const directory = mkdtempSync(join(tmpdir(), "worldmon-"));
for (const [who, askedMs] of [
  ["nobody asks", riskSubject.everyMs],
  ["asked all the time", FILE_DELAY_MS],
] as const) {
  let nowMs = START_MS;
  const clock = { now: () => nowMs };
  const store = openSqliteStore({ directory: join(directory, who), clock });
  const writer = new AnswerWriter(riskSubject, needHistory(store).series, { clock });
  for (; nowMs < START_MS + HOURS * HOUR_MS; nowMs += askedMs) await writer.write(scoresAt(nowMs));
  await store.close();
  const bytes = statSync(join(directory, who, "history.db")).size;
  console.log(`risk scores when ${who}: ${figure(((bytes / 1e6) * 24) / HOURS)} MB a day`);
}
rmSync(directory, { recursive: true });
