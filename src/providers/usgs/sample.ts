import { round } from "../../base/numbers.js";
import { quakesFor } from "../../sandbox/earthquakes.js";
import { json, type Sample } from "../../sandbox/sample.js";

export const sample: Sample = {
  hosts: ["earthquake.usgs.gov"],
  answer: (request) =>
    json({
      type: "FeatureCollection",
      features: quakesFor(request).map(({ id, timeMs, place, latitude, longitude, depthKm, magnitude }) => ({
        id,
        properties: {
          mag: magnitude,
          magType: magnitude >= 4.5 ? "mww" : "ml",
          alert: magnitude >= 7 ? "orange" : magnitude >= 6.4 ? "yellow" : magnitude >= 5.5 ? "green" : null,
          mmi: magnitude >= 4.5 ? round(1.4 * magnitude - 2 - depthKm / 100, 1) : null,
          tsunami: magnitude >= 6.5 ? 1 : 0,
          place,
          time: timeMs,
          type: "earthquake",
          url: `https://example.com/earthquakes/${id}`,
        },
        geometry: { type: "Point", coordinates: [longitude, latitude, depthKm] },
      })),
    }),
};
