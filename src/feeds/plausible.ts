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

/** Says what in a load is outside its bounds, if anything is. */
export function whyImplausible<Value>(
  { read, figure }: Plausible<Value>,
  loaded: { read: number; value: Value },
): string | undefined {
  const faults = [
    whyOutside("the number of records", loaded.read, read),
    figure && whyOutside(figure.name, Number(figure.of(loaded.value)), figure.within),
  ];
  return faults.filter(Boolean).join("; ") || undefined;
}

function whyOutside(name: string, amount: number, [least, greatest]: Bounds): string | undefined {
  if (amount >= least && amount <= greatest) return undefined;
  const expected = least === greatest ? shown(least) : `${shown(least)} to ${shown(greatest)}`;
  return `${name} is ${Number.isNaN(amount) ? "missing" : shown(amount)} (expected ${expected})`;
}

function shown(amount: number): string {
  return Math.abs(amount) < 1e15
    ? amount.toLocaleString("en-US", { maximumSignificantDigits: 8 })
    : amount.toExponential(1);
}
