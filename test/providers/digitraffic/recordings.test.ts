import { expect, test } from "vitest";
import { MINUTE, sourceOf, startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

describeRecordings("digitraffic", () => {
  test("counts the ships heard in the last half hour, and sends the headers that it requires", async () => {
    const now = Date.parse("2026-08-19T22:42:53Z");
    const reply = recording("digitraffic", "locations.json");
    const { ok, upstream } = await startApi({ now });
    upstream.answer("digitraffic", reply);

    const body = await ok("maritime/get-vessel-snapshot");

    const { features } = reply.json();
    const present = features.filter(
      ({ mmsi, properties }) => /^[2-7]\d{8}$/.test(mmsi) && now - properties.timestampExternal <= 30 * MINUTE,
    );
    expect(present.length).toBeLessThan(features.length);
    expect(body.snapshot.density_zones.reduce((total, zone) => total + zone.vessel_count, 0)).toBe(present.length);
    expect(body.snapshot.density_zones.map(({ id }) => id)).toContain("60N022E");
    expect(sourceOf(body, "digitraffic")).toMatchObject({
      state: "FRESH",
      attribution: "Source: Fintraffic / digitraffic.fi, license CC 4.0 BY",
    });
    const [{ url, headers }] = upstream.requests;
    expect(url.href).toBe(`https://meri.digitraffic.fi/api/ais/v1/locations?from=${Date.UTC(2026, 7, 18, 22)}`);
    expect(headers).toMatchObject({
      "accept-encoding": "gzip",
      "digitraffic-user": expect.stringMatching(/^worldmon\/\d/),
    });
  });

  test("lists a ship as published, without the course that is not available", async () => {
    const { ok, upstream } = await startApi({ now: "2026-08-19T22:42:53Z" });
    upstream.answer("digitraffic", recording("digitraffic", "locations.json"));

    expect((await ok("maritime/list-vessels", { mmsi: 230992610 })).vessels).toEqual([
      {
        mmsi: "230992610",
        name: "",
        location: { latitude: 60.432413, longitude: 22.216732 },
        heard_at: 1787179287522,
        speed_knots: 0,
        heading_degrees: 143,
        navigational_status: 5,
        provider: "digitraffic",
      },
    ]);
  });
});
