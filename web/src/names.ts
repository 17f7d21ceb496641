import type { Feature } from "geojson";
import { countryName } from "./format.js";
import type { Point } from "./geometry.js";

/** A country has a `code`, and a city a `name`. Each is shown from its `zoom` on. */
interface Name {
  code?: string;
  name?: string;
  zoom: number;
  at: Point;
}

/** The names on the map, and where each country's stands. Without them the map still works. */
export async function readNames(): Promise<{ features: Feature[]; countryPoints: Map<string, Point> }> {
  const names: Name[] = await fetch(new URL("names.json", import.meta.url))
    .then((response) => (response.ok ? response.json() : []))
    .catch(() => []);
  return {
    features: names.map(({ at, ...properties }) => ({
      type: "Feature",
      geometry: { type: "Point", coordinates: at },
      properties: { name: countryName(properties.code ?? ""), ...properties },
    })),
    countryPoints: new Map(names.flatMap(({ code, at }) => (code ? [[code, at]] : []))),
  };
}
