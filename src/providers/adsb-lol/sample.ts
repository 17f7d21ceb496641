import { distanceKm } from "../../geo/geometry.js";
import { json, type Sample } from "../../sandbox/sample.js";
import { type SampleAircraft, sampleSky } from "../../sandbox/sky.js";

function readsbRow(aircraft: SampleAircraft): object {
  return {
    hex: aircraft.hex,
    type: "adsb_icao",
    flight: aircraft.callsign.padEnd(8),
    r: `SAMPLE-${aircraft.hex.slice(2).toUpperCase()}`,
    t: aircraft.designator,
    dbFlags: aircraft.military ? 1 : undefined,
    alt_baro: aircraft.altitudeFt,
    gs: aircraft.speedKt,
    track: aircraft.track,
    baro_rate: 0,
    squawk: "2000",
    lat: aircraft.latitude,
    lon: aircraft.longitude,
    seen_pos: 2,
    seen: 1,
  };
}

export const sample: Sample = {
  hosts: ["api.adsb.lol"],
  answer({ url, nowMs }) {
    const [, , kind, latitude, longitude, radiusNm] = url.pathname.split("/");
    if (kind !== "mil" && kind !== "point") return undefined;
    const centre = { latitude: Number(latitude), longitude: Number(longitude) };
    const ac = sampleSky(nowMs)
      .filter((aircraft) =>
        kind === "mil" ? aircraft.military : distanceKm(centre, aircraft) <= Number(radiusNm) * 1.852,
      )
      .map(readsbRow);
    return json({ ac, msg: "No error", now: nowMs, total: ac.length, ctime: nowMs, ptime: 0 });
  },
};
