import { describe, expect, test, vi } from "vitest";
import { DAY, HOUR, MINUTE, NOW, sourceOf, startApi, temporaryDirectory } from "../support/api.js";
import { eventRow, publishEvents } from "../support/event-files.js";

const ARMED = "conflict/list-armed-events";
const POSITIVE = "positive_events/list-positive-geo-events";
const LOW = { min_confidence: "LOW" };
/** The newest file at NOW. */
const LATEST = NOW - 5 * MINUTE;
/** The rows that the events came from, whose ids are in their addresses. */
const ids = (events) => events.map(({ source_url }) => Number(source_url.split("/")[3]));
const filesAsked = (upstream) => upstream.requestsTo(".zip").map(({ url }) => url.pathname.slice(9, 23));

async function withRows(...rows) {
  const api = await startApi();
  publishEvents(api.upstream, { [LATEST]: rows.map(eventRow) });
  return api;
}

describe("reports", () => {
  test("rows of one article and place are one event, labelled machine-coded and without deaths", async () => {
    const url = "https://www.example.com/guns-shell-kharkiv";
    const { ok } = await withRows(
      { id: 1, url, actor: "POLICE", role: "COP" },
      { id: 2, url, code: "194" },
      { id: 3, url, type: 1, place: "Ukraine", at: [49, 32] },
    );
    const reply = await ok(ARMED);
    expect(reply.events).toEqual([
      {
        id: expect.stringMatching(/^gdelt-20261014-/),
        title: "Shelling in Kharkiv, Ukraine: guns shell kharkiv",
        event_type: "Explosions/Remote violence",
        country: "UA",
        country_name: "Ukraine",
        location: { latitude: 50, longitude: 36.25 },
        location_name: "Kharkiv, Kharkivs'ka Oblast', Ukraine",
        admin1: "Kharkivs'ka Oblast'",
        precision: "LOCALITY",
        occurred_at: LATEST,
        actors: ["MILITARY", "POLICE"],
        source: "GDELT (machine-coded): example.com",
        source_url: url,
        source_urls: [url],
        confidence: "MEDIUM",
      },
    ]);
    expect(sourceOf(reply, "acled")).toMatchObject({
      state: "NOT_CONFIGURED",
      note: expect.stringContaining("ACLED_EMAIL"),
    });
    expect(sourceOf(reply, "gdelt")).toMatchObject({ state: "FRESH", data_at: LATEST });
  });

  test("history, asides, cheerful articles and rows with no place are left out", async () => {
    const { ok } = await withRows(
      { id: 1, day: "20161014" },
      { id: 2, lead: 0, headline: "a history of the town" },
      { id: 3, tone: 1.5 },
      { id: 4, type: 0, at: ["", ""], fips: "" },
      { id: 5, code: "019" },
      { id: 6, role: "CRM", url: "javascript:alert(1)" },
    );
    expect((await ok(ARMED, LOW)).events).toMatchObject([{ id: "gdelt-6", confidence: "LOW", source_url: "" }]);
  });

  test("countries are FIPS codes, and a box can cross 180 degrees", async () => {
    const { ok } = await withRows(
      { id: 1, fips: "GM", at: [0, 175] },
      { id: 2, fips: "BM", at: [0, -175] },
      { id: 3, fips: "WA", at: [0, 1] },
    );
    expect((await ok(ARMED)).events.map(({ country }) => country).sort()).toEqual(["DE", "MM", "NA"]);
    expect(ids((await ok(ARMED, { country: "GM" })).events)).toEqual([]);
    expect(ids((await ok(ARMED, { country: "na" })).events)).toEqual([3]);
    expect(ids((await ok(ARMED, { sw_lon: 170, ne_lon: -170, sw_lat: -1, ne_lat: 1 })).events).sort()).toEqual([1, 2]);
  });

  test("good news needs a constructive code and a positive tone", async () => {
    const { ok } = await withRows(
      { id: 1, code: "073", tone: 2, headline: "", place: "Kharkiv" },
      { id: 2, code: "073", tone: 1.9 },
      { id: 3, code: "072", tone: 5 },
      { id: 4, code: "0874", tone: 5 },
      { id: 5, code: "0873", tone: 5 },
    );
    expect((await ok(POSITIVE, LOW)).events).toMatchObject([
      { id: "gdelt-1", category: "aid", title: "Humanitarian aid in Kharkiv", tone: 2 },
      { id: "gdelt-5", category: "peace" },
    ]);
  });

  test("Iran's events are those in it, and those nearby with an Iranian side", async () => {
    const { ok } = await withRows(
      { id: 1, fips: "IR", at: [35.7, 51.4], code: "141" },
      { id: 2, fips: "IZ", at: [33.3, 44.4], code: "195", from: "IRN" },
      { id: 3, fips: "IZ", at: [33.3, 44.4] },
      { id: 4, fips: "US", at: [38.9, -77], from: "IRN" },
      { id: 5, fips: "IR", at: [32, 53], type: 1 },
    );
    expect(await ok("conflict/list-iran-events")).toMatchObject({
      scraped_at: NOW,
      events: [
        { id: "gdelt-1", category: "protest", severity: "low" },
        { id: "gdelt-2", category: "explosion", severity: "high" },
      ],
    });
  });

  test.each([100, 101])("the note tells whether Iran's %i events were cut", async (count) => {
    const { ok } = await withRows(...Array.from({ length: count }, () => ({ fips: "IR", at: [35.7, 51.4] })));
    const reply = await ok("conflict/list-iran-events");
    expect([reply.events.length, sourceOf(reply, "gdelt").note.includes("latest 100")]).toEqual([100, count > 100]);
  });

  test("a walk neither repeats nor misses an event when a newer file arrives", async () => {
    const { ok, upstream, clock } = await startApi();
    const [one, two, three, four] = [1, 2, 3, 4].map((id) => eventRow({ id, headline: "a quiet day out" }));
    publishEvents(upstream, { [LATEST + 15 * MINUTE]: [four], [LATEST]: [two, three, one] });
    const first = await ok(ARMED, { ...LOW, page_size: 2 });
    clock.advance({ minutes: 15 });
    const second = await ok(ARMED, { ...LOW, page_size: 2, cursor: first.pagination.cursor });
    expect([ids(first.events), ids(second.events), second.pagination.has_more]).toEqual([[1, 2], [3], false]);
    expect(ids((await ok(ARMED, { ...LOW, start: LATEST, end: LATEST })).events)).toEqual([1, 2, 3]);
  });
});

describe("the archive", () => {
  test("starts with a day, says so, and then fetches only what is new, also after a restart", async () => {
    const dataDir = temporaryDirectory();
    const { ok, upstream, clock, close } = await startApi({ dataDir });
    const first = await ok(POSITIVE);
    expect(sourceOf(first, "gdelt").note).toContain("2026-10-13T12:00:00Z to 2026-10-14T12:15:00Z (98 of 98");
    expect(sourceOf(await ok(POSITIVE, { start: NOW - 2 * DAY }), "gdelt")).toMatchObject({
      state: "PARTIAL",
      note: expect.stringContaining("Nothing from before 2026-10-13T12:00:00Z"),
    });
    expect(filesAsked(upstream)).toHaveLength(98);
    await close();

    clock.advance({ minutes: 15 });
    const restarted = await startApi({ dataDir, clock });
    expect((await restarted.ok(POSITIVE, { end: LATEST })).events).toEqual(first.events);
    expect(filesAsked(restarted.upstream)).toEqual(["20261014123000"]);
  });

  test("names the gap that an idle spell leaves, fills it in the background, and forgets after 30 days", async () => {
    const { ok, upstream, clock, timing } = await startApi();
    const files = [0, 1, 2, 32].map((day) => [LATEST + day * DAY, [eventRow({ id: day })]]);
    publishEvents(upstream, Object.fromEntries(files));
    await ok(ARMED);
    clock.advance({ days: 2, hours: 6 });
    const gapped = await ok(ARMED);
    expect(ids(gapped.events)).toEqual([2, 0]);
    expect(sourceOf(gapped, "gdelt")).toMatchObject({
      state: "PARTIAL",
      note: expect.stringContaining("between 2026-10-14T12:00:00Z and 2026-10-15T18:00:00Z"),
    });

    timing.background = true;
    await vi.waitFor(
      async () => {
        clock.advance({ seconds: 1 });
        expect(await ok(ARMED)).toMatchObject({ events: { length: 3 }, sources: [{}, { state: "FRESH" }] });
      },
      { timeout: 60_000 },
    );

    timing.background = false;
    clock.advance({ days: 29, hours: 18 });
    expect(ids((await ok(ARMED, { start: 0 })).events)).toEqual([32, 2]);
  });

  test("a block that has all its files is no gap, however early it was read", async () => {
    const { ok, clock } = await startApi();
    await ok(ARMED);
    clock.advance({ days: 1 });
    expect(sourceOf(await ok(ARMED), "gdelt")).toMatchObject({
      state: "FRESH",
      note: expect.stringContaining("194 of 194"),
    });
  });

  test("a file that fails is named, and fetched later", async () => {
    const { ok, upstream, clock } = await startApi();
    upstream.answer("20261014030000", { body: "<html>" });
    expect(sourceOf(await ok(ARMED), "gdelt")).toMatchObject({
      state: "PARTIAL",
      note: expect.stringContaining("the file of 2026-10-14T03:00:00Z: answered with something other than a zip"),
    });
    upstream.reset();
    clock.advance({ minutes: 11 });
    expect(sourceOf(await ok(ARMED), "gdelt")).toMatchObject({
      state: "FRESH",
      note: expect.stringContaining("99 of 99"),
    });
  });

  test("is served stale while GDELT is down, however long", async () => {
    const { ok, upstream, clock } = await withRows({ id: 1 });
    await ok(ARMED);
    upstream.failAllWith(503);
    clock.advance({ days: 3 });
    const reply = await ok(ARMED);
    expect([ids(reply.events), sourceOf(reply, "gdelt").state]).toEqual([[1], "STALE"]);
  });

  test("a frozen feed shows, and no file at all is an error", async () => {
    const { ok, upstream } = await startApi();
    upstream.answer("lastupdate", { body: "1 0 http://example.com/20241014120000.export.CSV.zip" });
    expect(sourceOf(await ok(ARMED), "gdelt")).toMatchObject({
      state: "PARTIAL",
      data_at: Date.UTC(2024, 9, 14) + 12 * HOUR,
      note: expect.stringContaining("nothing since 2024-10-14T12:00:00Z"),
    });

    const empty = await startApi();
    publishEvents(empty.upstream, {});
    expect((await empty.call(ARMED)).status).toBe(503);
  });

  test("comes from the mirror while the main host cannot be reached", async () => {
    const { ok, upstream } = await withRows({ id: 1 });
    upstream.answer("lastupdate", { body: "1 0 http://example.com/20261014121500.export.CSV.zip" });
    upstream.fail("https://data.gdeltproject.org", 502);
    expect(ids((await ok(ARMED)).events)).toEqual([1]);
    expect(
      upstream.requestsTo("https://storage.googleapis.com/data.gdeltproject.org/gdeltv2/20261014121500"),
    ).toHaveLength(1);
  });
});
