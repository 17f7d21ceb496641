import { expect, test } from "vitest";
import { chokepoints } from "../../../src/reference/chokepoints.js";
import { sourceOf, startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

const STATUS = "supply_chain/get-chokepoint-status";

describeRecordings("imf-portwatch", () => {
  test("compares the Kerch Strait's last week with the days before it", async () => {
    const daily = recording("imf-portwatch", "daily-kerch-strait.json");
    const { ok, upstream } = await startApi({ now: Date.UTC(2025, 10, 20) });
    upstream.answer("arcgis.com", daily);

    const reply = await ok(STATUS);

    const earlier = daily
      .json()
      .features.slice(0, -7)
      .map(({ attributes }) => attributes.n_total);
    expect(reply.chokepoints.find(({ id }) => id === "kerch")).toMatchObject({
      date: "2025-11-16",
      // 18, 18, 8, 9, 7, 9 and 7 ships.
      transits_per_day: 10.9,
      baseline_transits_per_day: expect.closeTo(earlier.reduce((sum, ships) => sum + ships) / earlier.length, 1),
    });
    expect(sourceOf(reply, "imf-portwatch")).toMatchObject({ state: "PARTIAL", data_at: Date.UTC(2025, 10, 16) });
    const [{ url }] = upstream.requestsTo("arcgis.com");
    expect(url.pathname).toBe("/weJ1QsnbMYJlCHdG/arcgis/rest/services/Daily_Chokepoints_Data/FeatureServer/0/query");
    expect(Object.fromEntries(url.searchParams)).toMatchObject({
      ...{ where: "date >= TIMESTAMP '2024-10-16 00:00:00'", orderByFields: "ObjectId", f: "json" },
    });
  });

  test("its ids name the chokepoints that we take them for", () => {
    const { features } = recording("imf-portwatch", "chokepoints.geojson").json();
    expect(new Map(chokepoints.map(({ portwatchId, name }) => [portwatchId, name]))).toEqual(
      new Map(features.map(({ properties }) => [properties.portid, properties.portname])),
    );
  });

  test("a quota error with status 200 is a wait", async () => {
    const { call, upstream } = await startApi();
    upstream.answer("arcgis.com", recording("imf-portwatch", "error-quota.json"));
    const { status, headers } = await call(STATUS);
    expect([status, headers.get("retry-after")]).toEqual([503, "60"]);
  });
});
