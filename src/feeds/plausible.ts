/** The least and the greatest, both included. */
export type Bounds = readonly [number, number];

/** What a sound reply to a feed's probe looks like. Bounds are wide: they catch a cut list or a changed unit, not a busy day. */
export interface Plausible<Value> {
  /** Records understood. */
  readonly read: Bounds;
  /** One well-known number in the value. Its name gives the unit. */
  readonly figure?: {
    readonly name: string;
    readonly within: Bounds;
    of(value: Value): number | bigint | undefined;
  };
}
