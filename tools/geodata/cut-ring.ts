// Clipping on a flat map, for closed rings that cross cleanly and stay clear of 180 degrees.
import type { Position } from "geojson";

type Xy = readonly [x: number, y: number];
type Edge = [from: Xy, to: Xy];

/** The parts of `ring` inside and outside `cutter`, which must not lie wholly within it. */
export function cutRing(ring: Position[], cutter: Position[]): { inside: Position[][]; outside: Position[][] } {
  const [own, other] = [clockwiseEdges(ring), clockwiseEdges(cutter)];
  const ownParts = own.flatMap((edge) =>
    splitAt(
      edge,
      other.flatMap((each) => crossing(edge, each)),
    ),
  );
  const cuts = other
    .flatMap((edge) =>
      splitAt(
        edge,
        own.flatMap((each) => crossing(each, edge)),
      ),
    )
    .filter((edge) => liesWithin(edge, own));
  return {
    inside: joinEdges([...ownParts.filter((edge) => liesWithin(edge, other)), ...cuts]),
    outside: joinEdges([...ownParts.filter((edge) => !liesWithin(edge, other)), ...cuts.map(reversed)]),
  };
}

const reversed = ([from, to]: Edge): Edge => [to, from];

function clockwiseEdges(ring: Position[]): Edge[] {
  const edges = ring
    .slice(1)
    .map((to, index) => [ring[index], to] as unknown as Edge)
    .filter(([from, to]) => String(from) !== String(to));
  const area = edges.reduce((sum, [[x1, y1], [x2, y2]]) => sum + (x2 - x1) * (y2 + y1), 0);
  return area > 0 ? edges : edges.map(reversed);
}

function crossing([[x1, y1], [x2, y2]]: Edge, [[x3, y3], [x4, y4]]: Edge): Xy[] {
  const determinant = (x2 - x1) * (y4 - y3) - (y2 - y1) * (x4 - x3);
  const t = ((x3 - x1) * (y4 - y3) - (y3 - y1) * (x4 - x3)) / determinant;
  const u = ((x3 - x1) * (y2 - y1) - (y3 - y1) * (x2 - x1)) / determinant;
  return t > 0 && t < 1 && u > 0 && u < 1 ? [[x1 + t * (x2 - x1), y1 + t * (y2 - y1)]] : [];
}

function splitAt([from, to]: Edge, points: Xy[]): Edge[] {
  const along = ([x, y]: Xy): number => Math.hypot(x - from[0], y - from[1]);
  const stops = [from, ...points.sort((a, b) => along(a) - along(b)), to];
  return stops.slice(1).map((stop, index) => [stops[index] as Xy, stop]);
}

function liesWithin([from, to]: Edge, ring: Edge[]): boolean {
  const middle: Xy = [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2];
  return ring.flatMap((edge) => crossing([middle, [361, 181]], edge)).length % 2 === 1;
}

function joinEdges(edges: Edge[]): Position[][] {
  const next = new Map(edges.map(([from, to]) => [String(from), to]));
  const rings: Position[][] = [];
  for (const [start] of edges) {
    const ring: Position[] = [];
    for (let at: Xy | undefined = start; at; ) {
      const key = String(at);
      ring.push([...at]);
      at = next.get(key);
      next.delete(key);
    }
    if (String(ring[0]) !== String(ring.at(-1))) throw new Error(`A cut left the ring from ${start} open.`);
    if (ring.length > 3) rings.push(ring);
  }
  return rings;
}
