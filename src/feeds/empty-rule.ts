/** Says when an empty reply means an outage. The load then fails, so the last good value is kept. */
export interface EmptyRule<Key, Value> {
  /** What the feed lists, for the message "answered with no ...". */
  readonly items: string;
  /** By default, a load is empty when it read no record. */
  isEmpty?(value: Value): boolean;
  /** By default, the rule always applies. */
  applies?(previous: Value | undefined, key: Key, nowMs: number): boolean;
}

type List = readonly unknown[] | ReadonlyMap<unknown, unknown>;

export function isEmptyList(list: List | null | undefined): boolean {
  return !list || ("size" in list ? list.size : list.length) === 0;
}

/** For a list that always has items, even after unwanted records are filtered out. */
export function always(items: string): EmptyRule<unknown, List> {
  return { items, isEmpty: isEmptyList };
}

/** For a list that may be empty from the start, but does not lose all its items. */
export function afterItems(items: string): EmptyRule<unknown, List | null> {
  return { items, isEmpty: isEmptyList, applies: (previous) => !isEmptyList(previous) };
}
