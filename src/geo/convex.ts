// Convex polygons on a plane.

export type Corner = readonly [x: number, y: number];

/** Positive when `c` is to the left of the line from `a` to `b`. */
function turn(a: Corner, b: Corner, c: Corner): number {
  return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

/** Anticlockwise from the corner of least x, with no corner on a straight edge, so equal hulls are equal lists. */
export function convexHull(points: readonly Corner[]): Corner[] {
  const half = (ordered: readonly Corner[]): Corner[] => {
    const chain: Corner[] = [];
    for (const point of ordered) {
      while (chain.length > 1 && turn(chain.at(-2) as Corner, chain.at(-1) as Corner, point) <= 0) chain.pop();
      chain.push(point);
    }
    return chain.slice(0, -1);
  };
  const sorted = points.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]);
  return [...half(sorted), ...half(sorted.reverse())];
}

/** A point on an edge counts. */
export function hullHolds(hull: readonly Corner[], point: Corner): boolean {
  return hull.every((corner, index) => turn(hull.at(index - 1) as Corner, corner, point) >= 0);
}

export function hullArea(hull: readonly Corner[]): number {
  return hull.reduce((area, corner, index) => area + turn([0, 0], hull.at(index - 1) as Corner, corner) / 2, 0);
}
