import { json, type Sample } from "../../sandbox/sample.js";

// Longitude, then latitude. The sample warnings lie on the first two.
const ROUTES: Record<string, string> = {
  "Sample Atlantic 1": "-74 40, -50 40, -20 47, -5 50",
  "Sample Red Sea Link": "32.6 29.5, 38 21, 43.1 13, 45 12",
  "Sample North Sea": "-1.5 55, 4 57, 8 58",
  "Sample Pacific Ring": "140 35, 160 40, 179 42",
};

const features = Object.entries(ROUTES).map(([name, route]) => ({
  type: "Feature",
  properties: { id: name.toLowerCase().replaceAll(" ", "-"), name },
  geometry: {
    type: "MultiLineString",
    coordinates: [route.split(", ").map((vertex) => vertex.split(" ").map(Number))],
  },
}));

export const sample: Sample = {
  hosts: ["www.submarinecablemap.com"],
  answer({ url }) {
    const id = /\/cable\/(.+)\.json$/.exec(url.pathname)?.[1];
    return id === "cable-geo" ? json({ type: "FeatureCollection", features }) : json({ id, is_planned: false });
  },
};
