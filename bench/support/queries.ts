import { DAY_MS, floorTo, HOUR_MS } from "../../src/base/time.js";

export const QUAKES = "/api/seismology/v1/list-earthquakes";
export const FIRES = "/api/wildfire/v1/list-fire-detections";

// Yesterday, so that the hour at which a benchmark runs does not change its work.
const endMs = floorTo(Date.now(), DAY_MS) - 1;
export const QUAKE_RANGE = { start: endMs - DAY_MS + 1, end: endMs };

/** A full page: 100 earthquakes. */
export const QUAKE_PAGE = `${QUAKES}?start=${QUAKE_RANGE.start}&end=${endMs}`;

/** Full pages too, each with its own start, end and least magnitude. */
export const NEW_QUAKE_PAGES = {
  lua: `string.format("${QUAKES}?start=%.0f&end=%.0f&min_magnitude=%.3f",
    ${QUAKE_RANGE.start} + n % ${HOUR_MS}, ${endMs} - n * 7919 % ${8 * HOUR_MS}, n * 31 % 2000 / 1000)`,
};
