// Great-circle arcs on the unit sphere. Distances here are chords: they order as arcs do, and need no trigonometry.

export type Vector = readonly [x: number, y: number, z: number];

/** The shorter way between two points. A lone point is an arc of no length, which has no `normal`. */
export interface Arc {
  from: Vector;
  to: Vector;
  normal: Vector | undefined;
}

/** A vector shorter than this is rounding noise and has no direction. On the ground it is under a millimetre. */
export const NEGLIGIBLE_LENGTH = 1e-10;

export const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

export const chord = (a: Vector, b: Vector): number =>
  Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2);

/** The point that is `share` of the way along the straight line from `a` to `b`. */
export function interpolate(a: Vector, b: Vector, share: number): Vector {
  return [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share, a[2] + (b[2] - a[2]) * share];
}

export function arcBetween(from: Vector, to: Vector): Arc {
  // Crossing with the difference keeps the normal of a very short arc accurate.
  return { from, to, normal: normalise(cross(from, [to[0] - from[0], to[1] - from[1], to[2] - from[2]])) };
}

/** Whether the point of the arc's great circle that is nearest to `point` lies on the arc. */
export function isAlongside({ from, to, normal }: Arc, point: Vector): boolean {
  return !!normal && dot(cross(normal, from), point) > 0 && dot(cross(to, normal), point) > 0;
}

/** Where the arc crosses the great circle with this normal. An end on the circle counts for one side only. */
export function crossingOf({ from, to }: Arc, normal: Vector): Vector | undefined {
  const [start, end] = [dot(from, normal), dot(to, normal)];
  return start > 0 === end > 0 ? undefined : normalise(interpolate(from, to, start / (start - end)));
}

export function chordBetweenArcs(a: Arc, b: Arc): number {
  if (a.from === a.to) return chordToArc(a.from, b);
  const crossing = a.normal && crossingOf(b, a.normal);
  const fromEnds = Math.min(chordToArc(a.from, b), chordToArc(a.to, b), chordToArc(b.from, a), chordToArc(b.to, a));
  return crossing ? Math.min(fromEnds, chordToArc(crossing, a)) : fromEnds;
}

function chordToArc(point: Vector, arc: Arc): number {
  if (!arc.normal || !isAlongside(arc, point)) return Math.min(chord(point, arc.from), chord(point, arc.to));
  const sine = dot(point, arc.normal);
  return Math.sqrt(sine ** 2 + (1 - Math.sqrt(Math.max(0, 1 - sine ** 2))) ** 2);
}

function cross(a: Vector, b: Vector): Vector {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

function normalise(vector: Vector): Vector | undefined {
  const length = Math.sqrt(dot(vector, vector));
  return length > NEGLIGIBLE_LENGTH ? [vector[0] / length, vector[1] / length, vector[2] / length] : undefined;
}
