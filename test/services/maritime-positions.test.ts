import { expect, test } from "vitest";
import { json } from "../../src/sandbox/sample.js";
import { MINUTE, NOW, sourceOf, startApi, temporaryDirectory } from "../support/api.js";
import { startStream, vessels } from "../support/stream.js";

const LIST = "maritime/list-vessels";
const feature = (mmsi, timestampExternal) => ({
  mmsi,
  geometry: { coordinates: [24.5, 60] },
  properties: { timestampExternal, sog: 102.3 },
});
const BALTIC = { sw_lat: 57, ne_lat: 66, sw_lon: 17, ne_lon: 31 };

test("joins both providers, each vessel once and where it was last heard", async () => {
  const stream = await startStream();
  const features = [
    feature(244_000_001, NOW - MINUTE),
    feature(244_000_002, NOW + 9000),
    feature(230_000_000, NOW),
    feature(230_000_001, NOW - 31 * MINUTE),
  ];
  stream.upstream.answer("digitraffic", json({ features }));
  const { ok, walk } = await stream.startNode();
  await ok(LIST);
  stream.clock.advance({ seconds: 5 });
  await stream.send([...vessels(1, -10, -179.5, 3), ...vessels(2, 10, 179.5, 1)]);

  const all = await walk(LIST, { page_size: 2 }, "vessels");
  const inBox = async (box) => (await ok(LIST, box)).vessels.map(({ mmsi }) => mmsi);

  expect(all.map(({ mmsi, provider, name, speed_knots }) => [mmsi, provider, name, speed_knots])).toEqual([
    ["230000000", "digitraffic", "", undefined],
    ["244000000", "aisstream", "SAMPLE", 11.5],
    ["244000001", "aisstream", "SAMPLE", 11.5],
    ["244000002", "digitraffic", "SAMPLE", undefined],
    ["244000003", "aisstream", "SAMPLE", 11.5],
  ]);
  expect(await inBox(BALTIC)).toEqual(["230000000", "244000002"]);
  expect(await inBox({ sw_lat: -20, ne_lat: 20, sw_lon: 170, ne_lon: -170 })).toEqual(["244000001", "244000003"]);
});

test("an empty answer says which waters are seen, and which vessel was not heard", async () => {
  const reply = await (await startApi()).ok(LIST, { mmsi: "366999999" });
  expect(reply.vessels).toEqual([]);
  expect(sourceOf(reply, "digitraffic").note).toMatch(/northern Baltic only.*Not heard.*366999999/);
  expect(sourceOf(reply, "aisstream").note).toContain("AISSTREAM_API_KEY");
});

test("positions outlast a restart while the provider is down", async () => {
  const dataDir = temporaryDirectory();
  const first = await startApi({ dataDir });
  const { vessels: before } = await first.ok(LIST);
  await first.close();
  const second = await startApi({ dataDir, now: NOW + 10 * MINUTE });
  second.upstream.failAllWith(500);

  const reply = await second.ok(LIST);

  expect([before.length, sourceOf(reply, "digitraffic").state]).toEqual([83, "STALE"]);
  expect(reply.vessels).toEqual(before);
});
