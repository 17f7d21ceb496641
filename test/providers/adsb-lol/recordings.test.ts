import { expect, test } from "vitest";
import { adsbLolCircle, adsbLolMilitary } from "../../../src/providers/adsb-lol/index.js";
import { startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

describeRecordings("adsb-lol", () => {
  test("asks once for the world, and understands every row", async () => {
    const { load, upstream } = await startApi({ env: { ADSB_LOL_API_KEY: "feeder-key" } });
    upstream.answer("adsb.lol", recording("adsb-lol", "mil.json"));

    const { value, read, dropped } = await load(adsbLolMilitary);

    // 14 rows have a position, and two of the three expired ones are under 5 minutes old.
    expect([read, dropped, value.flights.length]).toEqual([25, 0, 16]);
    const [{ url, headers }] = upstream.requests;
    expect(url.href).toBe("https://api.adsb.lol/v2/mil");
    expect(headers).toMatchObject({ "x-api-key": "feeder-key", "user-agent": expect.stringContaining("worldmon") });
  });

  test("an empty circle is an answer, and an empty world is an outage", async () => {
    const { load, upstream } = await startApi();
    upstream.answer("adsb.lol", recording("adsb-lol", "empty.json"));
    expect((await load(adsbLolCircle)).value.addresses).toEqual([]);
    await expect(load(adsbLolMilitary)).rejects.toThrow("no aircraft in the whole world");
  });

  test("serves the published values, and what follows from address, callsign and type", async () => {
    const { ok, upstream } = await startApi({ now: 1794805818000 });
    upstream.answer("adsb.lol", recording("adsb-lol", "mil.json"));

    const { flights, clusters } = await ok("military/list-military-flights");
    const byHex = Object.fromEntries(flights.map((flight) => [flight.hex_code, flight]));

    expect(byHex).toMatchObject({
      ae1470: {
        callsign: "RCH8051",
        registration: "07-7178",
        aircraft_model: "C17",
        aircraft_type: "MILITARY_AIRCRAFT_TYPE_TRANSPORT",
        operator: "MILITARY_OPERATOR_USAF",
        operator_country: "US",
        location: { latitude: 29.655156, longitude: -97.450451 },
        altitude: 18850,
        heading: 89,
        speed: 460,
        vertical_rate: 1047,
        squawk: "3572",
        last_seen_at: 1794805817000,
        position_at: 1794805816989,
        confidence: "HIGH",
      },
      ae5f95: { aircraft_model: "B762", aircraft_type: "MILITARY_AIRCRAFT_TYPE_TANKER" },
      ae01d5: { on_ground: true, heading: 165.94, squawk: "0401", is_interesting: false },
      "3b9bd1": { operator_country: "FR", enrichment: { operator_name: "French Navy", military_branch: "navy" } },
      "06a26f": { operator_country: "QA", confidence: "MEDIUM" },
      "881bb5": { location: { latitude: 13.980475, longitude: 99.958625 }, operator_country: "TH" },
    });
    expect([byHex.ae01d5.altitude, byHex["70c079"].speed, byHex["06a26f"].operator]).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
    // Only a receiver's position, a position 25 minutes old, and a test transmitter.
    expect([byHex.ae0677, byHex.ae4f15, byHex["3ea3b0"]]).toEqual([undefined, undefined, undefined]);
    expect(clusters).toMatchObject([
      { id: "cluster-06a265", flight_count: 4, activity_type: "MILITARY_ACTIVITY_TYPE_EXERCISE" },
    ]);
  });

  test("serves a small box of civil traffic while OpenSky is away", async () => {
    const { walk, upstream } = await startApi();
    upstream.fail("opensky");
    upstream.answer("adsb.lol", recording("adsb-lol", "point.json"));

    const flights = await walk(
      "aviation/list-flights",
      { sw_lat: 19, ne_lat: 21, sw_lon: 73, ne_lon: 75, callsign: "IGO5273" },
      "flights",
    );

    expect(flights).toMatchObject([{ icao24: "80190c", country: "IN", altitude: 33000, speed: 433.3, squawk: "0345" }]);
    expect(upstream.requestsTo("adsb.lol")[0].url.href).toBe("https://api.adsb.lol/v2/point/20/74/250");
  });
});
