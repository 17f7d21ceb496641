import { MINUTE_MS } from "../../base/time.js";
import { json, type Sample } from "../../sandbox/sample.js";
import { BALTIC, fleet } from "../../sandbox/vessels.js";

export const sample: Sample = {
  hosts: ["meri.digitraffic.fi"],
  answer: ({ nowMs }) =>
    json({
      type: "FeatureCollection",
      features: fleet(BALTIC, 200_000_000, nowMs - MINUTE_MS).map(({ mmsi, latitude, longitude, heardAtMs }) => ({
        mmsi,
        geometry: { type: "Point", coordinates: [longitude, latitude] },
        properties: { sog: 11.5, timestampExternal: heardAtMs },
      })),
    }),
};
