// A data directory as format 1 wrote it, spelt out. Every later release must open it: add tests here, and change none.
import { createHash } from "node:crypto";
import { join } from "node:path";
import Database from "libsql";
import { expect, test } from "vitest";
import { DAY, NOW, startApi, temporaryDirectory } from "../support/api.js";

const KEY = "wm_an-invented-key";
const sha256 = createHash("sha256").update(KEY).digest("hex");
const DOCUMENTS = [
  ["keys", sha256.slice(0, 12), { name: "old", scopes: ["read"], sha256, createdAtMs: 1 }, null],
  // The samples 1 to 10.
  ["baselines", '["news","global"]', { format: 1, samples: 10, mean: 5.5, m2: 82.5 }, null],
  ["risk-days", "1:2026-10-13", { UA: { score: 41.5, coverage: 0.9, components: { deaths: 50 } } }, NOW + DAY],
  ["secrets", "cursor", "00".repeat(32), null],
];

function dataDirectory(version) {
  const directory = temporaryDirectory();
  const database = new Database(join(directory, "data.db"));
  database.exec(`CREATE TABLE documents (
      collection TEXT NOT NULL, id TEXT NOT NULL, value TEXT NOT NULL, version INTEGER NOT NULL, expires_at INTEGER,
      PRIMARY KEY (collection, id));
    CREATE INDEX documents_by_expiry ON documents (expires_at) WHERE expires_at IS NOT NULL;
    PRAGMA user_version = ${version}`);
  for (const [collection, id, value, expiresAt] of DOCUMENTS) {
    database
      .prepare("INSERT INTO documents VALUES (?, ?, ?, 1, ?)")
      .run([collection, id, JSON.stringify(value), expiresAt]);
  }
  database.close();
  return directory;
}

test("its key, baseline and risk history are served", async () => {
  const { ok, call } = await startApi({ dataDir: dataDirectory(1) });
  const withKey = { "x-api-key": KEY };

  expect((await call("system/get-catalog")).status).toBe(401);
  expect((await ok("infrastructure/get-temporal-baseline", { type: "news" }, withKey)).baseline).toMatchObject({
    mean: 5.5,
    std_dev: expect.closeTo(3.03, 2),
    sample_count: 10,
  });
  const { cii_scores } = await ok("intelligence/get-risk-scores", { region: "UA", history_days: 2 }, withKey);
  expect(cii_scores[0].history[0]).toEqual({
    date: "2026-10-13",
    combined_score: 41.5,
    coverage: 0.9,
    formula_version: 1,
  });
});

test("a directory of a later format is refused", async () => {
  await expect(startApi({ dataDir: dataDirectory(999) })).rejects.toThrow(/has format 999.*Upgrade/);
});

test("its daily risk scores join the series once, and outlast their documents", async () => {
  const dataDir = dataDirectory(1);
  const query = { ids: ["risk/UA", "risk/UA/coverage", "risk/UA/deaths"], start: NOW - 2 * DAY };
  const then = { at: Date.UTC(2026, 9, 14) - 1, formula_version: 1 };
  for (const now of [NOW, NOW + 1, NOW + 100 * DAY]) {
    const { ok, close } = await startApi({ dataDir, now });
    expect((await ok("history/get-series", query, { "x-api-key": KEY })).points).toEqual([
      { ...then, series: "risk/UA", value: 41.5 },
      { ...then, series: "risk/UA/coverage", value: 0.9 },
      { ...then, series: "risk/UA/deaths", value: 50 },
    ]);
    await close();
  }
});
