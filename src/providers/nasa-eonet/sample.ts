import { DAY_MS, isoSecond } from "../../base/time.js";
import { happenings, oval } from "../../sandbox/disasters.js";
import { json, type Sample } from "../../sandbox/sample.js";

export const sample: Sample = {
  hosts: ["eonet.gsfc.nasa.gov"],
  answer({ nowMs }) {
    const known = happenings(nowMs - 5 * DAY_MS, nowMs).filter(({ type }) => type === "FL" || type === "VO");
    const events = known.map(({ id, type, country, at, startMs, endMs, latestMs }) => {
      const common = { id: `EONET_${id}`, closed: endMs < nowMs ? isoSecond(endMs) : null };
      if (type === "VO") {
        const geometry = [{ date: isoSecond(startMs), type: "Point", coordinates: at }];
        return {
          ...common,
          title: `Sample Volcano, ${country}`,
          categories: [{ id: "volcanoes" }],
          sources: [],
          geometry,
        };
      }
      // Latitude first, as EONET relays them.
      const coordinates = [oval(at, 0.8).map((position) => position.toReversed())];
      return {
        ...common,
        title: `Flood in ${country} ${id}`,
        categories: [{ id: "floods" }],
        sources: [{ id: "GDACS", url: `https://www.gdacs.org/report.aspx?eventtype=FL&eventid=${id}` }],
        geometry: [startMs, latestMs].map((atMs) => ({ date: isoSecond(atMs), type: "Polygon", coordinates })),
      };
    });
    return json({ events });
  },
};
