import { round } from "../../base/numbers.js";
import { json, type Sample } from "../../sandbox/sample.js";
import { sampleSky } from "../../sandbox/sky.js";

export const sample: Sample = {
  hosts: ["opensky-network.org", "auth.opensky-network.org"],
  answer({ url, nowMs }) {
    if (url.pathname.endsWith("/token")) return json({ access_token: `sample-token-${nowMs}`, expires_in: 1800 });
    const time = Math.floor(nowMs / 1000);
    const states = sampleSky(nowMs).map(({ hex, callsign, latitude, longitude, altitudeFt, speedKt, track }) => {
      const [metres, metresASecond] = [round(altitudeFt * 0.3048, 2), round((speedKt * 1852) / 3600, 2)];
      const place = [hex, callsign.padEnd(8), "", time - 2, time - 1, longitude, latitude];
      return [...place, metres, false, metresASecond, track, 0, null, metres, "2000", false, 0, 0];
    });
    return json({ time, states });
  },
};
