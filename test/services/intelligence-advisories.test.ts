import { expect, test } from "vitest";
import { parseFeedTime } from "../../src/feeds/feed-time.js";
import { destinationOf } from "../../src/providers/travel-advisories/destinations.js";
import { sourceOf, startApi } from "../support/api.js";
import { answerFromSamples } from "../support/samples.js";

const LIST = "intelligence/list-travel-advisories";
const edited = (from, to) => (request) => {
  const reply = answerFromSamples(request);
  return { ...reply, body: reply.body.replaceAll(from, to) };
};

test("one issuer's failure leaves the other's advice, and is named", async () => {
  const { ok, upstream } = await startApi();
  upstream.fail("travel.state.gov", 403);
  const reply = await ok(LIST, { country: "ukr" });
  expect(reply.advisories.map(({ id }) => id)).toEqual(["gb-ua"]);
  expect(sourceOf(reply, "travel-advisories")).toMatchObject({
    state: "PARTIAL",
    note: expect.stringMatching(/^US: /),
  });
});

test("a country with no advisory is not called safe", async () => {
  const reply = await (await startApi()).ok(LIST, { country: "US", issuer: "US" });
  expect(reply.advisories).toEqual([]);
  expect(reply.sources[0].note).toContain("does not mean that it is safe");
});

test("a UK page is read again when its date moves, and daily, and keeps its copy when it fails", async () => {
  const { ok, upstream, clock } = await startApi({ now: "2026-10-14T01:00Z" });
  const pagesRead = async (passed) => {
    clock.advance(passed);
    const before = upstream.requestsTo("travel-advice/").length;
    expect((await ok(LIST, { issuer: "GB" })).advisories).toHaveLength(6);
    return upstream.requestsTo("travel-advice/").length - before;
  };
  expect([await pagesRead({}), await pagesRead({ hours: 2 }), await pagesRead({ hours: 22 })]).toEqual([6, 0, 6]);
  upstream.answer(/advice$/, edited(/[^"]+(?=","details":{"country":{"name":"Haiti")/g, "2026-10-15T02:00:00Z"));
  upstream.fail("advice/haiti", 404);
  expect(await pagesRead({ hours: 2 })).toBe(1);
  expect((await ok(LIST, { issuer: "GB" })).sources[0].note).toContain("Haiti is missing or old");
});

test("a warning is an event that is revised with its level, and ends when it is lifted", async () => {
  const { ok, upstream, clock } = await startApi();
  const events = async (fields) => (await ok("events/list-events", { kinds: "TRAVEL_ADVISORY", ...fields })).events;
  // The UK warns of parts of Egypt only, so its advice is not found at Cairo.
  const cairo = { lat: 30.04, lon: 31.24, radius_km: 10 };
  expect(await events({ countries: "EG" })).toHaveLength(2);
  const [first, ...others] = await events(cairo);
  expect(others).toEqual([]);
  expect(first).toMatchObject({ severity: "MINOR", nationwide: true, distance_km: 0, advisory: { level: 2 } });

  upstream.answer("travel.state.gov", edited("Level 2: Exercise Increased Caution", "Level 4: Do Not Travel"));
  clock.advance({ hours: 2 });
  expect(await events(cairo)).toMatchObject([{ id: first.id, revision: 2, severity: "SEVERE", status: "ACTIVE" }]);

  upstream.answer("travel.state.gov", edited("Level 2: Exercise Increased", "Level 1: Exercise Normal"));
  clock.advance({ hours: 2 });
  expect(await events(cairo)).toMatchObject([{ id: first.id, status: "ENDED" }]);
});

test.each([
  ["Burma (Myanmar)", ["MM"]],
  ["Cote d Ivoire", ["CI"]],
  ["Congo", ["CG"]],
  ["Congo (Democratic Republic)", ["CD"]],
  ["The Occupied Palestinian Territories", ["PS"]],
  ["St Pierre & Miquelon", ["PM"]],
  ["St Helena, Ascension and Tristan da Cunha", ["SH"]],
  ["Wallis and Futuna", ["WF"]],
  ["Cape Verde", ["CV"]],
  ["USA", ["US"]],
  ["French West Indies", ["BL", "GP", "MF", "MQ"]],
  ["Atlantis", []],
])("%s is in %j", (name, countries) => {
  expect(destinationOf("GB", name).countries).toEqual(countries);
});

test.each([
  ["Sat, 25 Apr 2026 17:26:55 GMT\n", "en", "2026-04-25T17:26:55Z"],
  ["5 Apr 2026 17:26 EST", "en", "2026-04-05T22:26:00Z"],
  ["Seg, 24 Set 2018 19:38:00 -0300", "pt", "2018-09-24T22:38:00Z"],
  ["2026-04-25T20:00:00+02:00", "de", "2026-04-25T18:00:00Z"],
  ["Sat, 25 Apr 2026 17:26:55", "en", undefined],
  ["Sat, 25 Apr 2026 17:26:55 IST", "en", undefined],
  ["31 Apr 2026", "en", undefined],
])("the feed time %j in %s is %s", (text, language, expected) => {
  expect(parseFeedTime(text, language)).toBe(expected && Date.parse(expected));
});
