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
          place,
          time: timeMs,
          type: "earthquake",
          url: `https://example.com/earthquakes/${id}`,
        },
        geometry: { type: "Point", coordinates: [longitude, latitude, depthKm] },
      })),
    }),
};
