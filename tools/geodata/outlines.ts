import type { LineString, Polygon, Position } from "geojson";
import { feature } from "topojson-client";
import type { GeometryCollection, Topology } from "topojson-specification";
import { loadPackage } from "../../src/base/lazy.js";

/** One connected piece of a country. */
export interface Outline {
  /** ISO 3166-1 numeric, where Natural Earth gives one. */
  numeric: string | undefined;
  rings: Position[][];
  /** Its coasts and borders in no order, each as longitude, latitude, longitude, latitude and so on. */
  lines: Float32Array[];
}

/** Natural Earth's countries at 1:10 million. */
export function readOutlines(): Outline[] {
  const topology = loadPackage<Topology<{ countries: GeometryCollection }>>("world-atlas/countries-10m.json");
  const lines = topology.arcs.map((_, index) => {
    const { coordinates } = feature(topology, { type: "LineString", arcs: [index] }).geometry as LineString;
    return Float32Array.from(coordinates.flat());
  });
  return topology.objects.countries.geometries.flatMap((country) => {
    const polygons = country.type === "Polygon" ? [country.arcs] : country.type === "MultiPolygon" ? country.arcs : [];
    return polygons.map((arcs) => ({
      numeric: country.id?.toString(),
      rings: (feature(topology, { type: "Polygon", arcs }).geometry as Polygon).coordinates,
      // A negative index is an arc walked backwards.
      lines: arcs.flat().map((index) => lines[index < 0 ? ~index : index] as Float32Array),
    }));
  });
}
