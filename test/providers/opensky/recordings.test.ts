import { expect, test } from "vitest";
import { openskyStates } from "../../../src/providers/opensky/index.js";
import { countryOfAddress } from "../../../src/reference/aircraft-addresses.js";
import { countryByName } from "../../../src/reference/countries.js";
import { startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

describeRecordings("opensky", () => {
  test("signs in, asks for the world, and understands every row", async () => {
    const { load, upstream } = await startApi({
      env: { OPENSKY_CLIENT_ID: "my-id", OPENSKY_CLIENT_SECRET: "my-secret" },
    });
    upstream.answer("/api/states", recording("opensky", "states-europe.json"));
    upstream.answer("/token", recording("opensky", "token.json"));

    expect(await load(openskyStates)).toMatchObject({ read: 1234, dropped: 0, dataAtMs: 1785225917000 });

    const [token, states] = upstream.requests;
    expect([token.method, token.url.href, token.body]).toEqual([
      "POST",
      "https://auth.opensky-network.org/auth/realms/opensky-network/protocol/openid-connect/token",
      "grant_type=client_credentials&client_id=my-id&client_secret=my-secret",
    ]);
    expect(states.url.href).toBe("https://opensky-network.org/api/states/all?extended=1");
    expect(states.headers.authorization).toBe("Bearer TOKEN");
  });

  test("our address blocks give the country that OpenSky names", () => {
    const named = recording("opensky", "states-europe.json")
      .json()
      .states.filter(([, , name]) => name !== "");
    expect(named.length).toBeGreaterThan(1200);
    expect(named.filter(([hex, , name]) => countryOfAddress(hex) !== countryByName(name)?.alpha2)).toEqual([]);
  });

  test("a world with no states is an outage", async () => {
    const { load, upstream } = await startApi();
    upstream.answer("/api/states", recording("opensky", "states-empty.json"));
    await expect(load(openskyStates)).rejects.toThrow("no aircraft in the whole world");
  });

  test("lists every recently located aircraft once, in feet and knots", async () => {
    const { walk, upstream } = await startApi();
    const reply = recording("opensky", "states-europe.json");
    upstream.answer("/api/states", reply);

    const flights = await walk("aviation/list-flights", {}, "flights");

    const { time, states } = reply.json();
    const located = states.filter((state) => state[5] !== null && time - state[3] <= 300).map(([hex]) => hex);
    expect(flights.map(({ icao24 }) => icao24)).toEqual(located.sort());
    // 640.08 m, 82.27 m/s and 0.33 m/s.
    expect(flights.find(({ icao24 }) => icao24 === "3ffc0b")).toMatchObject({
      callsign: "DMYIS",
      country: "DE",
      location: { latitude: 52.5119, longitude: 9.3594 },
      altitude: 2100,
      speed: 159.9,
      vertical_rate: 65,
      heading: 129.16,
    });
  });

  test("stands in for adsb.lol, with no airliner taken for military", async () => {
    const { ok, upstream } = await startApi();
    upstream.fail("adsb.lol");
    upstream.answer("/api/states", recording("opensky", "states-europe.json"));

    const { flights } = await ok("military/list-military-flights");

    expect(flights).toEqual(
      expect.arrayContaining([
        expect.objectContaining({
          hex_code: "ae0a54",
          callsign: "DUKE10",
          operator: "MILITARY_OPERATOR_US_ARMY",
          confidence: "HIGH",
        }),
        expect.objectContaining({ hex_code: "ae01b0", callsign: "VALOR08", confidence: "MEDIUM" }),
        expect.objectContaining({ hex_code: "ae04d8", operator: "MILITARY_OPERATOR_USN" }),
      ]),
    );
    expect(
      flights.filter(({ callsign }) => /^(DLH|RYR|EZY|AFR|KLM|IBE|VLG|SWR|AUA|BAW|WZZ|LOT|THY)/.test(callsign)),
    ).toEqual([]);
  });

  test("reads rows that carry a category", async () => {
    const { load, upstream } = await startApi();
    upstream.answer("/api/states", recording("opensky", "states-extended.json"));
    expect((await load(openskyStates)).value.traffic.addresses).toEqual(["a2cbe1", "ab1644", "e8027d", "e8027e"]);
  });
});
