import { yearOf } from "../../base/time.js";
import { happenings, positionAt } from "../../sandbox/disasters.js";
import { json, type Sample } from "../../sandbox/sample.js";

export const sample: Sample = {
  hosts: ["www.nhc.noaa.gov"],
  answer({ nowMs }) {
    const storms = happenings(nowMs, nowMs).filter(({ basin }) => basin);
    const activeStorms = storms.map((storm) => {
      const [longitudeNumeric, latitudeNumeric] = positionAt(storm, storm.latestMs);
      return {
        id: `${storm.basin}${10 + (Math.floor(storm.id / 10) % 90)}${yearOf(storm.startMs)}`,
        name: storm.name,
        classification: "TS",
        intensity: "55",
        pressure: "990",
        latitudeNumeric,
        longitudeNumeric,
        movementDir: 280,
        movementSpeed: 8,
        lastUpdate: new Date(storm.latestMs).toISOString(),
        publicAdvisory: { url: "https://www.nhc.noaa.gov/" },
      };
    });
    return json({ activeStorms });
  },
};
