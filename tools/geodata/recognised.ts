// Natural Earth maps who controls an area. This files each piece of land as `countryAt` does.
import type { Position } from "geojson";
import { countryAt } from "../../src/geo/borders.js";
import { centroid, toPosition } from "../../src/geo/geometry.js";
import { CORRECTIONS } from "../../src/geo/recognised-territory.js";
import { countryByCode } from "../../src/reference/countries.js";
import { cutRing } from "./cut-ring.js";
import type { Outline } from "./outlines.js";

export interface Piece {
  /** Alpha-2, or "". */
  owner: string;
  rings: Position[][];
}

export function recognisedPieces(outlines: readonly Outline[], owners: readonly string[]): Piece[] {
  const owning = new Set(owners);
  const mapped = new Set(outlines.map(({ numeric = "" }) => countryByCode(numeric)?.alpha2));
  const pieces = outlines.map(({ numeric = "", rings }, index): Piece => {
    const middle = centroid((rings[0] ?? []).map(([longitude = 0, latitude = 0]) => ({ latitude, longitude })));
    const found = (middle && countryAt(middle))?.alpha2;
    // Monaco and the Cocos Islands are too small to win a piece by their settlements.
    const overlooked = [countryByCode(numeric)?.alpha2, found].find((alpha2) => alpha2 && !owning.has(alpha2));
    // Natural Earth counts Svalbard as Norway, and its empty islands have no settlement to say otherwise.
    const territory = owners[index] === countryByCode(numeric)?.alpha2 && !mapped.has(found) ? found : undefined;
    return { owner: overlooked ?? territory ?? (owners[index] || found || ""), rings };
  });
  return CORRECTIONS.reduce(
    (all, { mappedAs, recognisedAs, outline }) =>
      all.flatMap((piece) =>
        piece.owner === mappedAs ? divide(piece, outline.points.map(toPosition), recognisedAs) : piece,
      ),
    pieces,
  );
}

function divide(piece: Piece, corners: Position[], recognisedAs: string): Piece[] {
  const [ring = [], ...holes] = piece.rings;
  const { inside, outside } = cutRing(ring, [...corners, ...corners.slice(0, 1)]);
  if (inside.length === 0) return [piece];
  if (holes.length > 0) throw new Error(`An outline of ${piece.owner} has holes, which cannot be divided.`);
  return [
    ...outside.map((part) => ({ owner: piece.owner, rings: [part] })),
    ...inside.map((part) => ({ owner: recognisedAs, rings: [part] })),
  ];
}
