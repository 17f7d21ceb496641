import fc from "fast-check";
import { expect, test } from "vitest";
import { NO_SAMPLES, sampleDeviation, withSample } from "../../src/services/infrastructure/welford.js";
import { startApi } from "../support/api.js";

const GET = "infrastructure/get-temporal-baseline";
const RECORD = "infrastructure/record-baseline-snapshot";
const ONE_TO_TEN = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
const batchOf = (counts, region) => ({ updates: counts.map((count) => ({ type: "vessels", region, count })) });

async function startBaselines() {
  const api = await startApi();
  return { ...api, get: (fields) => api.ok(GET, { type: "vessels", ...fields }) };
}

test("Welford's sums agree with two passes, also on a large offset", () => {
  const series = fc.array(fc.integer({ min: 0, max: 10_000 }), { minLength: 2, maxLength: 300 });
  fc.assert(
    fc.property(series, fc.constantFrom(0, 1e6, 1e9, 1e12), (values, offset) => {
      // The two passes run without the offset, which moves the mean and leaves the deviation.
      const mean = values.reduce((total, value) => total + value) / values.length;
      const deviation = Math.sqrt(
        values.reduce((total, value) => total + (value - mean) ** 2, 0) / (values.length - 1),
      );
      const moments = values.map((value) => value + offset).reduce(withSample, NO_SAMPLES);
      const tolerance = 1e-9 + offset * 1e-14;
      expect(Math.abs(moments.mean - offset - mean)).toBeLessThan(tolerance);
      expect(Math.abs(sampleDeviation(moments) - deviation)).toBeLessThan(tolerance);
    }),
    { seed: 6, numRuns: 300 },
  );
});

test("learns for ten samples, then compares", async () => {
  const { ok, get } = await startBaselines();
  expect(await ok(RECORD, batchOf(ONE_TO_TEN.slice(0, 9)))).toEqual({ updated: 9, error: "" });
  expect(await get({ count: 1000 })).toEqual({ learning: true, sample_count: 9, samples_needed: 10, error: "" });

  await ok(RECORD, batchOf([10], "GLOBAL"));
  expect(await get({ count: 15 })).toMatchObject({
    learning: false,
    baseline: { mean: 5.5, std_dev: expect.closeTo(3.03), sample_count: 10 },
    anomaly: { z_score: expect.closeTo(3.14), severity: "critical", multiplier: expect.closeTo(2.73) },
  });
  // z is 1.49, 1.82, 1.82 and 2.15.
  const replies = await Promise.all([undefined, 10, 11, 0, 12].map((count) => get({ count })));
  expect(replies.map(({ anomaly }) => anomaly?.severity)).toEqual([undefined, undefined, "medium", "medium", "high"]);
  expect(await get({ region: "elsewhere" })).toMatchObject({ sample_count: 0 });
});

test("a jump from a flat series is an anomaly, in finite numbers", async () => {
  const { ok, get } = await startBaselines();
  await ok(RECORD, batchOf(Array(10).fill(0)));
  expect((await get({ count: 0 })).anomaly).toBeUndefined();
  expect((await get({ count: 7 })).anomaly).toEqual({ z_score: 1000, severity: "critical", multiplier: 7 });
});

test("applies the valid items of a batch, and names each of the others", async () => {
  const { url, get } = await startBaselines();
  const items = [
    '{"type":"vessels","count":4}',
    '{"type":"ships","count":1}',
    '{"type":"vessels","count":1e999}',
    '{"type":"vessels","count":"NaN"}',
    '{"type":"vessels"}',
    '{"type":"vessels","count":-1}',
    '{"type":"vessels","count":1e300}',
    `{"type":"vessels","count":1,"region":"${"x".repeat(129)}"}`,
    "null",
    '{"type":"Vessels","count":0}',
  ];
  const post = (body) =>
    fetch(`${url}/api/infrastructure/v1/record-baseline-snapshot`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body,
    });

  const reply = await (await post(`{"updates":[${items}]}`)).json();

  expect(reply.updated).toBe(2);
  expect(reply.error.match(/(?<=updates\[)\d/g)).toEqual(["1", "2", "3", "4", "5", "6", "7", "8"]);
  expect((await get()).sample_count).toBe(2);
  expect((await post('{"updates":[')).status).toBe(400);
});

test("an invalid request is a 200 with its error, and applies nothing", async () => {
  const { ok, get } = await startBaselines();
  expect(await ok(RECORD, batchOf(Array(21).fill(1)))).toEqual({
    updated: 0,
    error: expect.stringContaining("at most 20"),
  });
  for (const body of [{}, { updates: [] }, { updates: 3 }])
    expect(await ok(RECORD, body)).toEqual({ updated: 0, error: expect.stringContaining("updates") });
  expect((await get({ type: "ships" })).error).toContain("one of military_flights");
  expect((await get({ count: "Infinity" })).error).toContain("finite");
  expect((await get()).sample_count).toBe(0);
});

test("regions of any spelling stay apart", async () => {
  const { ok, get } = await startBaselines();
  const regions = ["a", "a\u0000b", "a:b", '"a"', "__proto__", "黒海", "'; --"];
  for (const region of regions) await ok(RECORD, batchOf([1], region));
  for (const region of regions) expect((await get({ region })).sample_count, region).toBe(1);
});

test("a batch sent again under its Idempotency-Key counts once, for 24 hours", async () => {
  const { ok, get, clock } = await startBaselines();
  const send = (counts, key = "k1") => ok(RECORD, batchOf(counts), { "idempotency-key": key });

  expect((await send([-1])).updated).toBe(0);
  expect(await Promise.all([send([1, 2]), send([1, 2]), send([1, 2])])).toEqual(
    Array(3).fill({ updated: 2, error: "" }),
  );
  expect(await send([1, 3])).toEqual({ updated: 0, error: expect.stringContaining("different batch") });
  expect((await send([1], "k".repeat(256))).error).toContain("255");
  expect((await get()).sample_count).toBe(2);

  await send([1, 2], "k2");
  clock.advance({ hours: 24 });
  await send([1, 2]);
  expect((await get()).sample_count).toBe(6);
});

test("at 10,000 baselines a new one is refused, and the others go on", async () => {
  const { ok, app } = await startBaselines();
  const value = '{"format":1,"samples":1,"mean":1,"m2":0}';
  await app.store.documents.commit(
    Array.from({ length: 9999 }, (_, index) => ({
      collection: "baselines",
      id: `["vessels","${index}"]`,
      version: 0,
      value,
    })),
  );
  const updates = ["last", "one too many", "last", "7"].map((region) => ({ type: "vessels", region, count: 1 }));
  expect(await ok(RECORD, { updates })).toEqual({
    updated: 3,
    error: expect.stringMatching(/^updates\[1\].*10000\.$/),
  });
});

test("a baseline in a later format is never overwritten", async () => {
  const { call, app } = await startBaselines();
  const document = { collection: "baselines", id: '["vessels","global"]', value: '{"format":2}' };
  await app.store.documents.commit([{ ...document, version: 0 }]);
  expect(await call(RECORD, batchOf([1]))).toMatchObject({
    status: 503,
    body: { message: expect.stringContaining("later release") },
  });
  expect(await app.store.documents.list("baselines")).toMatchObject([document]);
});
