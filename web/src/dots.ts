import type { Point } from "./geometry.js";

/** The width of the world at zoom 0. */
const WORLD_PIXELS = 512;
/** Less than a dot's radius. */
const CELL_PIXELS = 2;

/** The first point in each few pixels of the map. The rest would be drawn under it, and slow every frame. */
export function uncovered<Item extends { point: Point | undefined }>(
  items: readonly Item[],
  zoom: number,
): (Item & { point: Point })[] {
  const across = (WORLD_PIXELS * 2 ** zoom) / CELL_PIXELS;
  const taken = new Set<number>();
  return items.filter((item): item is Item & { point: Point } => {
    if (!item.point) return false;
    const [longitude, latitude] = item.point;
    const column = Math.floor((longitude / 360) * across);
    const row = Math.floor((Math.asinh(Math.tan((latitude * Math.PI) / 180)) / (2 * Math.PI)) * across);
    const cell = row * (across + 1) + column;
    if (taken.has(cell)) return false;
    taken.add(cell);
    return true;
  });
}
