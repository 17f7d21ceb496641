/** A record's place in a list: a sort value, then a unique id. Both ascend, so negate a number for newest first. */
export type Position = readonly [value: number | string, id: string];

export function newestFirst(time: number | bigint, id: string): Position {
  return [-Number(time), id];
}

/** By code unit, so that order is the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function comparePositions(a: Position, b: Position): number {
  return a[0] < b[0] ? -1 : a[0] > b[0] ? 1 : compareText(a[1], b[1]);
}

/** A sorted copy. Of records with the same position only the first is kept, as a cursor cannot tell them apart. */
export function sortedBy<Item>(records: readonly Item[], positionOf: (record: Item) => Position): Item[] {
  return records
    .map((record) => ({ record, position: positionOf(record) }))
    .sort((a, b) => comparePositions(a.position, b.position))
    .filter(
      ({ position }, index, all) =>
        index === 0 || comparePositions(position, all[index - 1]?.position ?? position) !== 0,
    )
    .map(({ record }) => record);
}

/** Binary search for the first index that passes a monotonic test. Gives `length` when none does. */
export function firstIndex(length: number, passes: (index: number) => boolean): number {
  let low = 0;
  for (let high = length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The index of the first record after a position, in a sorted list. */
export function indexAfter<Item>(
  records: readonly Item[],
  positionOf: (record: Item) => Position,
  after: Position,
): number {
  return firstIndex(records.length, (index) => comparePositions(positionOf(records[index] as Item), after) > 0);
}
