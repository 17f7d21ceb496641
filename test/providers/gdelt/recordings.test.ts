import { expect, test } from "vitest";
import { gdeltEvents } from "../../../src/providers/gdelt/events.js";
import { languageCode } from "../../../src/providers/gdelt/languages.js";
import { sourceOf, startApi } from "../../support/api.js";
import { publishRecorded } from "../../support/event-files.js";
import { describeRecordings, recording } from "../../support/recordings.js";

async function withFile(stamp, now) {
  const api = await startApi({ now });
  publishRecorded(api.upstream, stamp, recording("gdelt", `${stamp}.export.CSV.zip`));
  return api;
}

describeRecordings("gdelt's event files", () => {
  test("takes only the stamp from the list of the latest files", async () => {
    const { load, upstream } = await startApi({ now: "2026-09-30T18:20Z" });
    upstream.answer("lastupdate", recording("gdelt", "lastupdate.txt"));
    await load(gdeltEvents);
    expect(upstream.requests.map(({ url }) => url.href)).toEqual([
      "https://data.gdeltproject.org/gdeltv2/lastupdate.txt",
      "https://data.gdeltproject.org/gdeltv2/20260930180000.export.CSV.zip",
    ]);
  });

  test.each([
    ["20170701234500", "2017-07-01T23:50Z", 1592],
    ["20200318104500", "2020-03-18T10:50Z", 50],
  ])("reads every row of %s", async (stamp, now, read) => {
    const { load } = await withFile(stamp, now);
    expect(await load(gdeltEvents)).toMatchObject({ read, dropped: 0 });
  });

  test("one file gives only thin risk scores, and volume does not lead", async () => {
    const { ok, upstream } = await withFile("20170701234500", "2017-07-01T23:50Z");
    upstream.fail(({ url }) => !url.host.includes("gdelt"));
    const { cii_scores, strategic_risks } = await ok("intelligence/get-risk-scores");
    expect(cii_scores.slice(0, 2).map(({ region }) => region)).toEqual(["AF", "SY"]);
    expect(cii_scores.filter(({ score_low, score_high }) => score_high - score_low < 70)).toEqual([]);
    expect(strategic_risks.filter(({ level }) => level && level !== "LOW")).toEqual([]);
    // A story on the Golan is also placed at the centre of Iran.
    expect(cii_scores.find(({ region }) => region === "IR").components[0].evidence).toMatch(/^0 of 5 /);
  });

  test("serves its armed and positive events, merged", async () => {
    const { ok } = await withFile("20170701234500", "2017-07-01T23:50Z");
    const yemen = await ok("conflict/list-armed-events", { country: "YE" });
    const LOW = { min_confidence: "LOW" };
    expect((await ok("conflict/list-armed-events", { ...LOW, country: "YE" })).events).toHaveLength(2);
    expect(yemen.events.find(({ location_name }) => location_name.startsWith("Ataq"))).toMatchObject({
      event_type: "Explosions/Remote violence",
      actors: ["MILITANT", "AL QAEDA"],
      occurred_at: Date.UTC(2017, 6, 1, 23, 45),
      confidence: "MEDIUM",
    });
    expect(sourceOf(yemen, "gdelt").note).toContain("Machine-coded");
    // Three rows of one article about Damascus.
    expect((await ok("conflict/list-armed-events", { country: "SY" })).events).toHaveLength(1);
    const india = await ok("positive_events/list-positive-geo-events", { ...LOW, country: "IN" });
    expect(india.events).toMatchObject([{ category: "aid", source_url: expect.stringContaining("kandla-port-trust") }]);
  });
});

describeRecordings("gdelt's search", () => {
  const SEARCH = "intelligence/search-news-documents";

  test("gives codes for every language and country, and 14-digit dates", async () => {
    const { ok, upstream } = await startApi();
    const reply = recording("gdelt", "doc-artlist-250.json");
    upstream.answer("", reply);
    const { documents, total_results } = await ok(SEARCH, { query: "india" });
    expect(total_results).toBe(250);
    const byUrl = new Map(documents.map((document) => [document.url, document]));
    const { articles } = reply.json();
    expect(byUrl.get(articles[0].url)).toMatchObject({
      seendate: "20260121083000",
      language: "ml",
      sourcecountry: "IN",
    });
    expect(articles.filter(({ url }) => !byUrl.get(url).language || !byUrl.get(url).sourcecountry)).toEqual([]);
    expect(upstream.requests[0].url.href).toBe(
      "https://api.gdeltproject.org/api/v2/doc/doc?query=india&mode=artlist&format=json&maxrecords=250&sort=DateDesc",
    );
    expect(upstream.requests[0].headers["user-agent"]).toMatch(/worldmon/i);
  });

  test("knows every language of the published table", () => {
    expect(
      Object.values(recording("gdelt", "table-languages.json").json()).filter((name) => !languageCode(name)),
    ).toEqual([]);
  });

  test.each([
    ["doc-empty.json", 200, 200, { documents: [], total_results: 0 }],
    ["doc-error-or-terms.txt", 200, 400, { message: expect.stringContaining("must be surrounded by ()") }],
    ["doc-error-maxrecords.txt", 200, 400, { error: "invalid_argument" }],
    ["doc-429.txt", 429, 503, { error: "upstream_unavailable" }],
    ["doc-429.txt", 200, 503, { message: expect.stringContaining("throttling") }],
  ])("%s with status %i gives %i", async (file, sent, status, body) => {
    const { call, upstream } = await startApi();
    upstream.answer("", { ...recording("gdelt", file), status: sent });
    expect(await call(SEARCH, { query: "climate" })).toMatchObject({ status, body });
  });

  test("its throttle stops further searches, but not the event files", async () => {
    const { call, upstream } = await startApi();
    upstream.answer("api.gdeltproject.org", { ...recording("gdelt", "doc-429.txt"), status: 200 });
    for (const query of ["one", "two"]) await call(SEARCH, { query });
    expect(upstream.requests).toHaveLength(1);
    expect((await call("conflict/list-armed-events")).status).toBe(200);
  });
});
