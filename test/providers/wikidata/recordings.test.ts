import { expect, test } from "vitest";
import { sourceOf, startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

describeRecordings("wikidata", () => {
  test("joins an item's rows, and leaves out those with no name or place", async () => {
    const { ok, upstream } = await startApi();
    upstream.answer("wikidata.org", recording("wikidata", "bases-sample.json"));

    const reply = await ok("military/list-military-bases");

    expect(reply.bases).toMatchObject([
      {
        id: "Q900000001",
        name: "Ramstein Air Base",
        latitude: 49.436944444,
        longitude: 7.600277777,
        kind: "air_base",
        country_iso2: "DE",
        type: "air_force",
        tier: 1,
        cat_airforce: true,
        cat_naval: false,
        branch: "United States Air Force",
        status: "",
      },
      {
        id: "Q900000002",
        longitude: -76.313055555,
        kind: "naval_base",
        country_iso2: "US",
        type: "navy",
        cat_naval: true,
      },
    ]);
    expect(sourceOf(reply, "wikidata").note).not.toContain("unreadable");
    const [{ url, headers }] = upstream.requests;
    expect([url.origin + url.pathname, url.searchParams.get("format"), headers.accept]).toEqual([
      "https://query.wikidata.org/sparql",
      "json",
      "application/sparql-results+json",
    ]);
    expect(url.searchParams.get("query")).toContain(
      "VALUES ?type { wd:Q245016 wd:Q695850 wd:Q1324633 } ?item wdt:P31 ?type ; wdt:P625 ?coord",
    );
  });
});
