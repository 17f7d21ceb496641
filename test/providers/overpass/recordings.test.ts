import { expect, test } from "vitest";
import { startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

const LIST = "military/list-military-bases";

describeRecordings("overpass", () => {
  test("stands in for Wikidata, with points and the centres of areas", async () => {
    const { ok, upstream } = await startApi();
    upstream.fail("wikidata.org");
    upstream.answer("overpass-api.de", recording("overpass", "bases-sample.json"));

    const { bases } = await ok(LIST);

    expect(bases).toMatchObject([
      { id: "node/1", name: "Beispiel-Kaserne", latitude: 49.2, longitude: 7.3, kind: "barracks", type: "" },
      { id: "relation/2", name: "Sample Garrison", latitude: 49.65, kind: "base", type: "army" },
      { id: "way/1", longitude: 7.6003, kind: "air_base", type: "air_force", country_iso2: "DE" },
    ]);
    expect(bases.filter((base) => "tier" in base)).toEqual([]);
    const [{ url, method, body, headers }] = upstream.requestsTo("overpass-api.de");
    expect([method, url.href]).toEqual(["POST", "https://overpass-api.de/api/interpreter"]);
    expect(headers["user-agent"]).toContain("worldmon");
    expect(new URLSearchParams(body).get("data")).toMatch(/^\[out:json\].*out tags center;$/);
  });

  test("a timeout sent with status 200 is a failure", async () => {
    const { call, upstream } = await startApi();
    upstream.fail("wikidata.org");
    upstream.answer("overpass-api.de", recording("overpass", "timeout-sample.json"));
    expect(await call(LIST)).toMatchObject({ status: 503, body: { message: expect.stringContaining("timed out") } });
  });
});
