import type { Position } from "geojson";
import type * as TopojsonClient from "topojson-client";
import { loadPackage } from "../src/base/lazy.js";

/** The polygons of a Natural Earth layer, at 1:10 million because coarser scales omit most small islands. */
export function atlasPolygons(layer: "land" | "countries"): Position[][][] {
  const { feature } = loadPackage<typeof TopojsonClient>("topojson-client");
  const topology = loadPackage<Parameters<typeof feature>[0]>(`world-atlas/${layer}-10m.json`);
  const shapes = topology.objects[layer];
  if (shapes?.type !== "GeometryCollection") throw new Error(`world-atlas has no ${layer} layer`);
  return feature(topology, shapes).features.flatMap(({ geometry }) => {
    if (geometry.type === "Polygon") return [geometry.coordinates];
    return geometry.type === "MultiPolygon" ? geometry.coordinates : [];
  });
}
