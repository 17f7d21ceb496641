import { expect, test } from "vitest";
import { sourceOf, startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

const GET = "military/get-aircraft-details";

describeRecordings("adsbdb", () => {
  test("gives the registry's values, and leaves empty what it lacks", async () => {
    const { ok, upstream } = await startApi();
    upstream.answer("adsbdb.com", recording("adsbdb", "aircraft.json"));

    expect(await ok(GET, { icao24: "4CABD2" })).toMatchObject({
      configured: false,
      details: {
        icao24: "4cabd2",
        registration: "EI-LRF",
        manufacturer_name: "Airbus",
        model: "A321 253NXSL",
        typecode: "A21N",
        owner: "Aer Lingus",
        operator_icao: "EIN",
        icao_aircraft_type: "",
        built: "",
      },
    });
    expect(upstream.requests.map(({ url }) => url.href)).toEqual(["https://api.adsbdb.com/v0/aircraft/4cabd2"]);
  });

  test.each([
    ["unknown-404.json", "FRESH", "Not in this registry: ae1234"],
    ["rate-limited-429.json", "UNAVAILABLE", "rate limited for 60 seconds"],
  ])("%s passes the question on", async (file, state, note) => {
    const { ok, upstream } = await startApi();
    upstream.answer("adsbdb.com", recording("adsbdb", file));
    const reply = await ok(GET, { icao24: "ae1234" });
    expect(reply.details.icao24).toBe("ae1234");
    expect(sourceOf(reply, "adsbdb")).toMatchObject({ state, note: expect.stringContaining(note) });
  });
});
