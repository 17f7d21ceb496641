import { geoBounds } from "d3-geo";
import type { Box } from "../../geo/box.js";
import { prepareShape } from "../../geo/shape.js";
import type { Place } from "./place.js";

/** The narrowest box round a sea or a theater. A country's would load its outline, so it has none. */
export function boundsOfPlace({ geometry, boxes }: Place): Box | undefined {
  if (geometry) return prepareShape(geometry).bounds;
  if (!boxes) return undefined;
  const edges = boxes.map(({ south, north, west, east }) =>
    [west, west + (east - west + (east < west ? 360 : 0)) / 2, east].flatMap((x) => [
      [x, south],
      [x, north],
    ]),
  );
  const [[west, south], [east, north]] = geoBounds({ type: "MultiPoint", coordinates: edges.flat() });
  const goesRound = boxes.some((box) => box.east - box.west === 360);
  return goesRound ? { south, north, west: -180, east: 180 } : { south, north, west, east };
}
