const faults = new WeakMap<object, string>();

/** Why an item of a `lenient_items` list is invalid, if it is. The service names such items and skips them. */
export function faultOf(item: object): string | undefined {
  return faults.get(item);
}

export function markFaulty(item: object, why: string): void {
  if (!faults.has(item)) faults.set(item, why);
}
