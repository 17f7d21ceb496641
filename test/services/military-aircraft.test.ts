import { expect, test } from "vitest";
import { sourceOf, startApi } from "../support/api.js";
import { HANDLED } from "../support/gateway.js";
import { answerFromSamples } from "../support/samples.js";

const GET = "military/get-aircraft-details";
const BATCH = "military/get-aircraft-details-batch";
const STATUS = "military/get-enrichment-status";
const env = { WINGBITS_API_KEY: "my-wingbits-key" };
const addresses = (count) => Array.from({ length: count }, (_, index) => (0x100000 + index).toString(16));

test("a batch asks once for each address, in any case, and keeps misses too", async () => {
  const { ok, upstream } = await startApi();
  const reply = await ok(BATCH, { icao24s: ["AE1234", " ae1234 ", "000001"] });
  expect([Object.keys(reply.details), reply.configured]).toEqual([["ae1234"], false]);
  expect(sourceOf(reply, "hexdb").note).toBe("Not in this registry: 000001.");
  expect(sourceOf(reply, "wingbits")).toMatchObject({ state: "NOT_CONFIGURED", note: "needs WINGBITS_API_KEY." });

  expect(await ok(GET, { icao24: "000001" })).not.toHaveProperty("details");
  expect(upstream.requests).toHaveLength(3);
});

test("a batch takes 100 addresses and no more", async () => {
  const { call } = await startApi();
  expect((await call(BATCH, { icao24s: addresses(100) })).status).toBe(200);
  expect(await call(BATCH, { icao24s: addresses(101) })).toMatchObject({
    status: 400,
    body: { message: expect.stringContaining("at most 100") },
  });
});

test.each(["random", "ae123", "ae12345", "N12345"])("%s is refused before any registry is asked", async (icao24) => {
  const { call, upstream } = await startApi();
  expect([(await call(GET, { icao24 })).status, upstream.requests]).toEqual([400, []]);
});

test("an address that could not be looked up is named, and not called unknown", async () => {
  const { ok, upstream } = await startApi();
  upstream.fail("ae1235");
  const reply = await ok(BATCH, { icao24s: ["ae1234", "ae1235"] });
  expect(Object.keys(reply.details)).toEqual(["ae1234"]);
  expect(sourceOf(reply, "adsbdb")).toMatchObject({
    state: "PARTIAL",
    note: expect.stringMatching(/^ae1235: answered 500/),
  });
  expect(JSON.stringify(reply.sources)).not.toContain("Not in this registry");
});

test("an answer about another aircraft is not served", async () => {
  const { ok, upstream } = await startApi();
  upstream.answer("adsbdb.com", (request) => answerFromSamples({ ...request, url: new URL("ae1235", request.url) }));
  const reply = await ok(GET, { icao24: "ae1234" });
  expect([reply.details.registration, sourceOf(reply, "adsbdb").state]).toEqual(["SAMPLE-1234", "UNAVAILABLE"]);
});

test("a registry that hangs leaves the next one its turn", async () => {
  const { call, upstream } = await startApi({ timing: { coldWaitMs: 200 } });
  upstream.answer("adsbdb.com", () => HANDLED);
  const asked = new Promise((resolve) => upstream.answer("hexdb.io", ({ url }) => void resolve(url.pathname)));
  await call(GET, { icao24: "ae1234" });
  expect(await asked).toBe("/api/v1/aircraft/ae1234");
});

test("enrichment is configured only with a key that Wingbits does not refuse", async () => {
  const keyless = await startApi();
  expect(await keyless.ok(STATUS)).toMatchObject({
    configured: false,
    status: expect.stringContaining("WINGBITS_API_KEY"),
  });

  const { ok, clock, upstream } = await startApi({ env });
  expect(await ok(STATUS)).toMatchObject({
    configured: true,
    status: "Wingbits accepted the key at 2026-10-14T12:20:00Z.",
  });
  upstream.fail("wingbits.com", 401);
  clock.advance({ minutes: 9 });
  expect((await ok(STATUS)).configured).toBe(true);
  clock.advance({ minutes: 1 });
  expect(await ok(STATUS)).toMatchObject({ configured: false, status: expect.stringContaining("refused the key") });
});

test("a registry that forgets an airframe does not erase it", async () => {
  const { ok, clock, upstream } = await startApi();
  const { details } = await ok(GET, { icao24: "ae1234" });
  upstream.answer("adsbdb.com", { status: 404, body: '{"response":"unknown aircraft"}' });
  clock.advance({ days: 2 });
  const reply = await ok(GET, { icao24: "ae1234" });
  expect([reply.details, sourceOf(reply, "adsbdb").state]).toEqual([details, "STALE"]);
});
