import { expect, onTestFinished, test, vi } from "vitest";
import { packEventFile } from "../../src/models/gdelt/event-file.js";
import { LIST } from "../../src/models/gdelt/reports.js";
import { BLOCK_MS, FILE_MS, gdeltEvents } from "../../src/providers/gdelt/events.js";
import { DAY, NOW, startApi } from "../support/api.js";

const NEWEST_MS = NOW - (NOW % FILE_MS);
const FILES = 2800;
/** Counted in files from the newest. */
// Today has 50 files, so the first page ends after two more days, at 242: a third would pass 288.
const REFORMS = [241, 242, FILES - 1];

/** Nearly thirty days of files, with one report each. */
async function withArchive() {
  const api = await startApi();
  const fileAt = (age) => {
    const report = {
      id: `${age}`,
      lists: LIST.armed | LIST.positive,
      category: REFORMS.includes(age) ? "reform" : "aid",
      ...{ label: "", actors: [], tone: 3, url: "", country: "UA", placeName: "Kharkiv", level: "locality" },
      ...{ latitude: 50, longitude: 36 },
    };
    return packEventFile(NEWEST_MS - age * FILE_MS, [report], { byCountry: new Map() });
  };
  const files = Array.from({ length: FILES }, (_, age) => fileAt(age));
  for (let startMs = NOW - (NOW % BLOCK_MS); startMs > NOW - 30 * DAY; startMs -= BLOCK_MS) {
    const inBlock = files.filter(({ stampMs }) => stampMs >= startMs && stampMs < startMs + BLOCK_MS);
    const wrapLoad = async () => ({ value: { files: inBlock, latestMs: NEWEST_MS }, read: inBlock.length });
    await api.app.feeds.read(gdeltEvents, startMs, { wrapLoad });
  }
  return api;
}

test("a page opens at most 288 GDELT files, and the cursor goes on from there", async () => {
  const { ok, walk } = await withArchive();
  const [POSITIVE, ARMED] = ["positive_events/list-positive-geo-events", "conflict/list-armed-events"];
  const ages = (events) => events.map(({ id }) => Number(id));
  const reforms = { category: "reform", min_confidence: "LOW" };
  const first = await ok(POSITIVE, reforms);
  expect([ages(first.events), first.pagination.has_more]).toEqual([[241], true]);
  expect(ages(await walk(POSITIVE, reforms, "events"))).toEqual(REFORMS);
  // The index rules out every file, so none is opened.
  expect(await ok(ARMED, { country: "FR", min_confidence: "LOW" })).toMatchObject({
    events: [],
    pagination: { has_more: false },
  });
});

test("a search of fires stops after 100,000 rows, and the cursor goes on from there", async () => {
  const { ok, upstream } = await startApi();
  const header = "latitude,longitude,bright_ti4,acq_date,acq_time,satellite,confidence,frp,daynight";
  const row = (n, time, confidence) =>
    `${(n % 400) / 10},${Math.floor(n / 400) / 10},330,2026-10-14,${time},N20,${confidence},4,D`;
  const rows = Array.from({ length: 100_010 }, (_, n) => row(n, "0900", "low"));
  // Only the first satellite asked for has the many.
  upstream.answer("", () => ({
    body: [header, ...rows.splice(0), row(5, "0100", "high")].join("\n"),
  }));
  const ask = (cursor) => ok("wildfire/list-fire-detections", { min_confidence: "HIGH", cursor });
  const first = await ask();
  expect(first).toMatchObject({ fire_detections: [], pagination: { has_more: true } });
  expect(await ask(first.pagination.cursor)).toMatchObject({
    fire_detections: [{ confidence: "HIGH" }],
    pagination: { has_more: false },
  });
}, 60_000);

test("a full OpenSky reply is never parsed in one piece", async () => {
  const { ok, upstream } = await startApi();
  const time = NOW / 1000;
  const states = Array.from({ length: 12_000 }, (_, n) => [
    ...[(0x400000 + n).toString(16), `TST${n}`, "United Kingdom", time, time, 1 + n / 1000, 50],
    ...[10_000, false, 230, 90, 0, null, 10_000, "2000", false, 0, 0],
  ]);
  upstream.answer("opensky", { body: JSON.stringify({ time, states }) });
  const parse = vi.spyOn(JSON, "parse");
  onTestFinished(() => parse.mockRestore());
  expect((await ok("aviation/list-flights", { callsign: "TST11999" })).flights).toMatchObject([{ icao24: "402edf" }]);
  const pieces = parse.mock.calls.filter(([text]) => String(text).includes('"TST'));
  expect(pieces.reduce((longest, [text]) => Math.max(longest, text.length), 0)).toBeLessThan(2 ** 16);
});
