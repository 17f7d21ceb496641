// The page's one map, and what panels may do with it. Without WebGL there is none, and these do nothing.
import type { FeatureCollection } from "geojson";
import type { Map as MapLibre } from "maplibre-gl";
import { byId, el, fill } from "./dom.js";
import { World } from "./world.js";

/** West, south, east and north. East is less than west across 180 degrees. */
export type Bounds = readonly [number, number, number, number];

/** Each has its alpha-2 `code`. */
export const countryShapes: Promise<FeatureCollection> = fetch(new URL("countries.json", import.meta.url)).then(
  (response) => response.json(),
);

export const world: Promise<World | undefined> = countryShapes
  .then((countries) => new World(byId("map"), countries))
  .catch((error: Error) => {
    fill(byId("map"), el("p", "trouble", `The map cannot be drawn, but the lists still work. ${error.message}`));
    return undefined;
  });

/** Brings the bounds into the part of the map that nothing covers. */
export async function moveTo(bounds: Bounds, maxZoom = 7): Promise<void> {
  (await world)?.fit(bounds, maxZoom);
}

/** The map, once it can take more layers. */
export async function loadedMap(): Promise<MapLibre | undefined> {
  return (await world)?.loaded;
}

/** Clicks open nothing until the signal aborts, so that they can draw. */
export async function holdClicks(signal: AbortSignal): Promise<void> {
  (await world)?.holdClicks(signal);
}
