import {
  type Arc,
  chord,
  chordBetweenArcs,
  crossingOf,
  dot,
  interpolate,
  isAlongside,
  NEGLIGIBLE_LENGTH,
  type Vector,
} from "./arc.js";

/** A binary tree of bounding spheres, so that a search skips the arcs that are too far away to matter. */
export type ArcTree = { centre: Vector; radius: number } & (
  | { arc: Arc; children?: undefined }
  | { arc?: undefined; children: [ArcTree, ArcTree] }
);

export function leafOf(arc: Arc): ArcTree {
  return { centre: interpolate(arc.from, arc.to, 0.5), radius: chord(arc.from, arc.to) / 2, arc, children: undefined };
}

/** Joins one tree or more. Searches are fastest when neighbours in the list are neighbours on the globe. */
export function joinTrees(trees: readonly ArcTree[], start = 0, end = trees.length): ArcTree {
  if (end - start <= 1) return trees[start] as ArcTree;
  const middle = (start + end) >> 1;
  const [a, b] = [joinTrees(trees, start, middle), joinTrees(trees, middle, end)];
  const apart = chord(a.centre, b.centre);
  const radius = Math.max(a.radius, b.radius, (a.radius + apart + b.radius) / 2);
  const centre = interpolate(a.centre, b.centre, apart > 0 ? Math.min(1, (radius - a.radius) / apart) : 0);
  return { centre, radius, arc: undefined, children: [a, b] };
}

/** The shortest chord from an arc of `a` to an arc of `b`, or `limit` if that is shorter. */
export function shortestChord(a: ArcTree, b: ArcTree, limit = Number.POSITIVE_INFINITY): number {
  if (limit <= NEGLIGIBLE_LENGTH || gapBetween(a, b) >= limit) return limit;
  if (a.arc && b.arc) return Math.min(limit, chordBetweenArcs(a.arc, b.arc));
  const splitsA = a.children && (b.arc || a.radius > b.radius);
  const [first, second] = (splitsA ? a : b).children as [ArcTree, ArcTree];
  const other = splitsA ? b : a;
  // The nearer half goes first, as its result often rules out the other half.
  return gapBetween(other, first) <= gapBetween(other, second)
    ? shortestChord(other, second, shortestChord(other, first, limit))
    : shortestChord(other, first, shortestChord(other, second, limit));
}

/** How many of the tree's arcs cross `path`. */
export function countCrossings(tree: ArcTree, path: Arc): number {
  if (!path.normal || Math.abs(dot(tree.centre, path.normal)) > tree.radius + NEGLIGIBLE_LENGTH) return 0;
  if (tree.children) return countCrossings(tree.children[0], path) + countCrossings(tree.children[1], path);
  const crossing = crossingOf(tree.arc, path.normal);
  return crossing && isAlongside(path, crossing) ? 1 : 0;
}

function gapBetween(a: ArcTree, b: ArcTree): number {
  return chord(a.centre, b.centre) - a.radius - b.radius;
}
