import { LRUCache } from "lru-cache";
import { countryOutline } from "../../geo/geodata.js";
import type { EventHistory, StoredEvent } from "../../store/history.js";

/** The largest outline, Canada's, has about 1.5 million characters. */
const MAX_CHARACTERS = 4_000_000;

/** A country's polygons as JSON, without the brackets round them. */
const polygonsByCountry = new LRUCache<string, string>({
  maxSize: MAX_CHARACTERS,
  sizeCalculation: (text) => text.length + 1,
  memoMethod: (alpha2) => JSON.stringify(countryOutline(alpha2)?.coordinates ?? []).slice(1, -1),
});

/** Each revision's shape as GeoJSON text, or "" for a point. It stops early, after at least one, when they grow large. */
export async function shapesOf(history: EventHistory, revisions: readonly StoredEvent[]): Promise<string[]> {
  const shaped = revisions.filter(({ hasGeometry }) => hasGeometry).map(({ sequence }) => sequence);
  const geometries = await history.geometriesOf(shaped);
  const shapes: string[] = [];
  let characters = 0;
  for (const { event, sequence } of revisions) {
    const shape = event.nationwide ? outlineOf(event.countries) : (geometries.get(sequence) ?? "");
    shapes.push(shape);
    characters += shape.length;
    if (characters > MAX_CHARACTERS) break;
  }
  return shapes;
}

function outlineOf(countries: readonly string[]): string {
  const polygons = countries.map((alpha2) => polygonsByCountry.memo(alpha2)).filter(Boolean);
  return polygons.length > 0 ? `{"type":"MultiPolygon","coordinates":[${polygons.join(",")}]}` : "";
}
