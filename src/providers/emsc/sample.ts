import { quakesFor } from "../../sandbox/earthquakes.js";
import { json, type Sample } from "../../sandbox/sample.js";

export const sample: Sample = {
  hosts: ["www.seismicportal.eu"],
  answer(request) {
    const features = quakesFor(request).map(({ id, timeMs, place, latitude, longitude, depthKm, magnitude }) => ({
      id: `emsc_${id}`,
      properties: {
        time: new Date(timeMs).toISOString(),
        flynn_region: place.toUpperCase(),
        lat: latitude,
        lon: longitude,
        depth: depthKm,
        mag: magnitude,
        magtype: magnitude >= 4.5 ? "mw" : "ml",
        evtype: "ke",
      },
    }));
    return features.length === 0 ? { status: 204, body: "" } : json({ type: "FeatureCollection", features });
  },
};
