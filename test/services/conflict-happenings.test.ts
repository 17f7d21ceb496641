import { deflateRawSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { packEventFile } from "../../src/models/gdelt/event-file.js";
import { BLOCK_MS, gdeltEvents } from "../../src/providers/gdelt/events.js";
import { DAY, MINUTE, NOW, sourceOf, startApi } from "../support/api.js";
import { eventRow, publishEvents } from "../support/event-files.js";

const ARMED = "conflict/list-armed-events";
const UNREST = "conflict/list-unrest-events";
const POSITIVE = "positive_events/list-positive-geo-events";
const FILE = 15 * MINUTE;
const LATEST = NOW - 5 * MINUTE;
const LOW = { min_confidence: "LOW" };

const GAO = { place: "Gao, Gao, Mali", fips: "ML", at: [16.27, -0.04] };
const PARIS = { place: "Paris, France (general), France", fips: "FR", at: [48.87, 2.33] };
const LEEDS = { place: "Leeds, Leeds, United Kingdom", fips: "UK", at: [53.8, -1.55] };
const MOSCOW = { place: "Moscow, Moskva, Russia", fips: "RS", at: [55.75, 37.62] };
const KHARKIV = {};

async function withFiles(rowsByTime, options = {}) {
  const api = await startApi(options);
  const files = Object.entries(rowsByTime).map(([time, rows]) => [time, rows.map(eventRow)]);
  publishEvents(api.upstream, Object.fromEntries(files));
  return api;
}

/** One article, placed in each of `places`. */
const article = (headline, places, fields = {}) =>
  places.map((place) => ({ ...place, ...fields, url: `https://example.com/news/${headline.replaceAll(" ", "-")}` }));

describe("what is listed by default", () => {
  test.each([
    [ARMED, "crews battle shed fire", [LEEDS], { role: "CVL" }, []],
    [ARMED, "tourist killed in road crash", [PARIS], { from: "IRL", against: "ESP" }, []],
    [ARMED, "price war hits leeds grocers", [LEEDS], {}, []],
    [ARMED, "court sentences soldier who killed two", [GAO], {}, []],
    [ARMED, "rebels attack army post", [PARIS, GAO], {}, ["ML"]],
    [ARMED, "rebels attack army post", [GAO], { lead: 0 }, ["ML"]],
    [ARMED, "rebels attack army post in sudan", [GAO], {}, []],
    [ARMED, "russia shells ukraine", [MOSCOW, KHARKIV], {}, ["UA"]],
    [ARMED, "ukraine drones hit moscow", [KHARKIV, MOSCOW], {}, ["RU"]],
    [ARMED, "dozens killed in bomb attack in leeds", [LEEDS], { role: "CVL" }, ["GB"]],
    [ARMED, "gunmen storm army barracks", [PARIS], {}, ["FR"]],
    [UNREST, "thousands protest pension law", [PARIS], { code: "141" }, ["FR"]],
    [UNREST, "candidate holds rally in leeds", [LEEDS], { code: "141" }, []],
    [UNREST, "farmers plan protest in paris", [PARIS], { code: "141" }, []],
    [UNREST, "pro ukraine protesters fill campus", [KHARKIV], { code: "141" }, []],
    [POSITIVE, "senate releases school grants", [LEEDS], { code: "0841", tone: 3 }, []],
    [POSITIVE, "fund buys shares of relief inc", [LEEDS], { code: "071", tone: 3 }, []],
    [POSITIVE, "flood aid reaches gao", [PARIS, GAO], { code: "073", tone: 3 }, ["ML"]],
  ])("%s: %s", async (route, headline, places, fields, countries) => {
    const { ok } = await withFiles({ [LATEST]: article(headline, places, fields) });
    expect((await ok(route)).events.map(({ country }) => country)).toEqual(countries);
    expect((await ok(route, LOW)).events).toHaveLength(places.length);
  });

  test("an article's other countries are no battles, even at LOW", async () => {
    const { ok } = await withFiles({ [LATEST]: article("rebels attack army post", [GAO, PARIS]) });
    expect((await ok(ARMED, { ...LOW, event_type: "battles" })).events).toMatchObject([{ country: "ML" }]);
    expect((await ok(ARMED, { ...LOW, country: "FR" })).events).toMatchObject([
      { event_type: "Other violence", confidence: "LOW" },
    ]);
  });

  test("riots are told from protests", async () => {
    const rows = [
      ...article("riots spread in paris", [PARIS], { code: "141" }),
      ...article("nurses protest in leeds", [LEEDS], { code: "141" }),
    ];
    const { ok } = await withFiles({ [LATEST]: rows });
    expect((await ok(UNREST, { event_type: "Riots" })).events).toMatchObject([
      { title: "Riot in Paris, France: riots spread in paris" },
    ]);
  });

  test("HIGH is ACLED's alone, and says so without a key", async () => {
    const { call } = await withFiles({ [LATEST]: [GAO] });
    const { status, body } = await call(ARMED, { min_confidence: "HIGH" });
    expect([status, body.message]).toEqual([503, expect.stringContaining("ACLED_EMAIL")]);
  });

  test("with a key, unrest is ACLED's", async () => {
    const { ok, upstream } = await startApi({ env: { ACLED_EMAIL: "a@example.com", ACLED_PASSWORD: "secret-word" } });
    const row = { event_date: "2026-10-13", iso: 250, location: "Paris", latitude: 48.87, longitude: 2.33 };
    const data = ["Riots", "Battles"].map((event_type) => ({ ...row, event_id_cnty: event_type, event_type }));
    upstream.answer("acled/read", { body: JSON.stringify({ data, next_cursor: null }) });
    expect((await ok(UNREST)).events).toMatchObject([{ title: "Riots in Paris, France", confidence: "HIGH" }]);
    expect(upstream.requestsTo("acled/read")[0].url.searchParams.get("event_type")).toBe("Protests|Riots");
  });
});

describe("one happening", () => {
  test("is one record, which keeps its id and time as articles come, and ends with the UTC day", async () => {
    const rows = { [LATEST - DAY]: [GAO], [LATEST]: [GAO, KHARKIV], [LATEST + FILE]: [GAO, GAO] };
    const { ok, walk, clock } = await withFiles(rows);
    const [before] = (await ok(ARMED, { country: "ML" })).events;
    clock.advance({ minutes: 15 });
    expect((await ok(ARMED, { country: "ML" })).events).toMatchObject([
      { id: before.id, occurred_at: LATEST, source_url: before.source_url, source_urls: { length: 3 } },
      { occurred_at: LATEST - DAY, source_urls: { length: 1 } },
    ]);
    expect(new Set((await walk(ARMED, { page_size: 1 }, "events")).map(({ id }) => id)).size).toBe(3);

    const withoutFirstFile = await withFiles({ [LATEST - FILE]: [GAO] });
    expect((await withoutFirstFile.ok(ARMED)).events).toMatchObject([{ id: before.id }]);
  });

  test.each([
    ["ARMED_CONFLICT", "armed_conflict", "190"],
    ["UNREST", "unrest", "141"],
  ])("is one %s event, revised at its fourth article and not before", async (kind, field, code) => {
    const files = [0, 1, 2, 3, 4].map((age) => [LATEST + age * FILE, [{ ...PARIS, code }]]);
    const { ok, app, clock } = await withFiles(Object.fromEntries(files), { env: { WORLDMON_INGEST: kind } });
    app.ingestion.start([]);
    const seen = [];
    for (const _ of files) {
      await app.ingestion.runDue();
      const { events } = await ok("events/list-events", { kinds: kind, start: NOW - DAY });
      seen.push(events.map((event) => `revision ${event.revision} of ${event[field].source_urls.length}`).join());
      clock.advance({ minutes: 16 });
    }
    expect(seen).toEqual([...Array(3).fill("revision 1 of 1"), ...Array(2).fill("revision 2 of 4")]);
  });
});

test("files of format 1 are graded as they are opened, and say what they lack", async () => {
  const { ok, app } = await withFiles({});
  const reports = ["rebels-attack-army-post", "film-about-a-battle"].map((slug, id) => ({
    ...{ id: `gdelt-${id}`, lists: 1, category: "fight", label: "Use of force", isArmed: true, actors: [], tone: -5 },
    ...{ country: "ML", latitude: 16.27, longitude: -0.04, placeName: GAO.place, level: "locality" },
    url: `https://example.com/${slug}`,
  }));
  const { index, tallies } = packEventFile(LATEST, reports, { byCountry: new Map() });
  const text = new Uint8Array(deflateRawSync(JSON.stringify(reports)));
  const files = [{ stampMs: LATEST, index, text, tallies, read: 2, dropped: 0 }];
  const wrapLoad = async () => ({ value: { files, latestMs: LATEST }, read: 2 });
  await app.feeds.read(gdeltEvents, NOW - (NOW % BLOCK_MS), { wrapLoad });

  const armed = await ok(ARMED);
  expect(armed.events).toMatchObject([{ source_urls: [reports[0].url], confidence: "MEDIUM" }]);
  expect(sourceOf(armed, "gdelt").note).toContain("only the leads");
  expect((await ok(ARMED, LOW)).events).toHaveLength(2);
  expect(sourceOf(await ok(UNREST), "gdelt")).toMatchObject({
    state: "PARTIAL",
    note: expect.stringContaining("kept no unrest"),
  });
});
