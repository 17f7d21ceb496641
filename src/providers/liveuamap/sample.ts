import { floorTo, HOUR_MS } from "../../base/time.js";
import { near, QUIET, TROUBLED } from "../../sandbox/hotspots.js";
import { json, pick, type Sample } from "../../sandbox/sample.js";

const IRAN = [...TROUBLED, ...QUIET].filter(({ fips }) => fips === "IR");
const HEADLINES = [
  ["speech-5", "Sample report: a ministry calls talks &quot;useful&quot;"],
  ["explode-1", "Sample report: an explosion was heard"],
  ["rally-2", "Sample report: a crowd gathered in a square"],
] as const;

export const sample: Sample = {
  hosts: ["a.liveuamap.com"],
  answer({ nowMs }) {
    const venues = Array.from({ length: 24 }, (_, back) => {
      const id = floorTo(nowMs, HOUR_MS) / HOUR_MS - back;
      const place = pick(IRAN, "venue", id);
      const [svimg, name] = pick(HEADLINES, id);
      const { latitude, longitude } = near(place, id);
      const link = `https://example.com/sample-map/${id}`;
      return {
        id,
        name,
        svimg,
        link,
        lat: String(latitude),
        lng: String(longitude),
        location: place.town,
        timestamp: id * 3600,
      };
    });
    return json({ success: true, venues });
  },
};
