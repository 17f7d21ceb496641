import { expect, test } from "vitest";
import { countryOf } from "../../../src/providers/ucdp/countries.js";
import { ucdpMonthly } from "../../../src/providers/ucdp/releases.js";
import { sourceOf, startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

const LIST = "conflict/list-georef-events";
const env = { UCDP_ACCESS_TOKEN: "ucdp-token" };

describeRecordings("ucdp", () => {
  test("reads a monthly release", async () => {
    const { ok, upstream } = await startApi();
    upstream.answer(
      "https://ucdp.uu.se/downloads/candidateged/GEDEvent_v26_0_8.csv",
      recording("ucdp", "candidate-26.0.8-two-rows.csv"),
    );
    const reply = await ok(LIST);
    expect(reply.events).toMatchObject([
      { id: "638586", date_start: Date.UTC(2026, 7, 14), date_end: Date.UTC(2026, 7, 15), side_a: "XXX700" },
      {
        id: "637348",
        country: "AF",
        location: { latitude: 34.20261, longitude: 64.88051 },
        side_b: "Civilians",
        deaths_best: 1,
        violence_type: "GEOREF_VIOLENCE_TYPE_ONE_SIDED",
        source_original: "local sources",
      },
    ]);
    expect(sourceOf(reply, "ucdp")).toMatchObject({ state: "FRESH", data_at: Date.UTC(2026, 7, 15) });
  });

  test("reads the older layout, with line breaks inside fields", async () => {
    const { load, upstream } = await startApi();
    upstream.answer("ucdp.uu.se", recording("ucdp", "ged-19.1-myanmar.csv"));
    const { value, read, dropped } = await load(ucdpMonthly);
    expect([read, dropped]).toEqual([268, 0]);
    expect(value.find(({ id }) => id === "209980")).toMatchObject({
      country: "MM",
      deathsLow: 1,
      deathsBest: 1,
      deathsHigh: 30,
    });
  });

  test("asks the API from page 0, by Gleditsch-Ward number", async () => {
    const { ok, upstream } = await startApi({ env });
    // The example is one row of a page of one.
    const page = { ...recording("ucdp", "api-gedevents-example.json").json(), TotalPages: 1 };
    upstream.answer("ucdpapi", { body: JSON.stringify(page) });
    const day = Date.UTC(2010, 4, 13);
    expect((await ok(LIST, { start: day, end: day, country: "ET" })).events).toMatchObject([
      { id: "1", country: "ET", date_start: day, deaths_best: 3, deaths_high: 5 },
    ]);
    const [{ url, headers }] = upstream.requests;
    expect(url.href).toMatch(
      /^https:\/\/ucdpapi.pcr.uu.se\/api\/gedevents\/26.1\?pagesize=1000&page=0&StartDate=.*&Country=530$/,
    );
    expect(headers["x-ucdp-access-token"]).toBe("ucdp-token");
  });

  test("a refused token is an error that says why", async () => {
    const { call, upstream } = await startApi({ env });
    upstream.answer("ucdpapi", recording("ucdp", "api-401.txt"));
    expect((await call(LIST, { end: Date.UTC(2010, 0) })).body.message).toContain("API token required");
  });

  test("knows every number of the published table", () => {
    const rows = recording("ucdp", "table-gw-to-iso2.tsv")
      .text()
      .trim()
      .split("\n")
      .slice(1)
      .map((line) => line.split("\t"));
    const atSea = { latitude: 0, longitude: -140 };
    expect(rows.map(([number]) => countryOf(Number(number), "", "", atSea)?.alpha2)).toEqual(
      rows.map(([, alpha2]) => alpha2),
    );
  });
});
