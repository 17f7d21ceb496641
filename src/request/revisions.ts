// Windows are fetched at different times, so a record whose time was revised can be in the copies of two of them.
import { comparePositions, type Position } from "../base/order.js";
import type { WindowRecords } from "../models/time-windows.js";
import type { Reading } from "./context.js";

/** How many of the records last listed a cursor names, in case one is revised to lie ahead of it again. */
const RECENT_IDS = 10;
/** Keeps a cursor within its 2,048 characters. */
const MAX_CARRIED_LENGTH = 1000;

interface IndexedWindow<Item> {
  byId: ReadonlyMap<string, Item>;
  fetchedAtMs: number;
}

const indexes = new WeakMap<object, ReadonlyMap<string, unknown>>();

function indexOf<Item>(window: WindowRecords<Item>, idOf: (record: Item) => string): ReadonlyMap<string, Item> {
  const known = indexes.get(window);
  if (known) return known as ReadonlyMap<string, Item>;
  const byId = new Map(window.records.map((record) => [idOf(record), record]));
  for (const [alias, id] of window.aliases ?? []) {
    const record = byId.get(id);
    if (record && !byId.has(alias)) byId.set(alias, record);
  }
  indexes.set(window, byId);
  return byId;
}

/** The records of windows that are read whole, each once, as last fetched. */
export function latestVersions<Item extends { id: string }>(readings: readonly Reading<WindowRecords<Item>>[]): Item[] {
  const windows = readings
    .toSorted((a, b) => (b.fetchedAtMs ?? 0) - (a.fetchedAtMs ?? 0))
    .flatMap(({ value }) => value ?? []);
  const indexed = windows.map((window) => indexOf(window, ({ id }) => id));
  return windows.flatMap(({ records }, age) =>
    records.filter(({ id }) => !indexed.slice(0, age).some((later) => later.has(id))),
  );
}

/** One page's records, each once in a walk. Of two versions it takes the later fetched, unless the other has been sent. */
export class DistinctRecords<Item> {
  readonly items: Item[] = [];
  readonly #windows: IndexedWindow<Item>[] = [];
  /** Records of the current window that are outdated, or that an earlier page listed. */
  #repeats = new Set<Item>();

  constructor(
    private readonly positionOf: (record: Item) => Position,
    /** From the previous page's `idsToCarry`. */
    private readonly carriedIds: readonly string[],
    private readonly wasOnEarlierPage: (record: Item) => boolean,
  ) {}

  /** Moves on to a window, whose records after `after` are about to be offered. */
  enter(window: WindowRecords<Item>, fetchedAtMs: number, after: Position): void {
    const byId = indexOf(window, (record) => this.#idOf(record));
    this.#repeats = new Set(this.carriedIds.flatMap((id) => byId.get(id) ?? []));
    for (const earlier of this.#windows) {
      for (const id of (earlier.byId.size < byId.size ? earlier.byId : byId).keys()) {
        const record = byId.get(id);
        const other = record && earlier.byId.get(id);
        if (!record || !other || !this.#isAfter(record, after)) continue;
        if (fetchedAtMs <= earlier.fetchedAtMs || this.wasOnEarlierPage(other)) this.#repeats.add(record);
        else if (this.items.includes(other)) this.items.splice(this.items.indexOf(other), 1);
      }
    }
    this.#windows.push({ byId, fetchedAtMs });
  }

  isRepeat(record: Item): boolean {
    return this.#repeats.has(record);
  }

  /** The ids that the next page, which starts after `after`, must skip. `isCut` when known repeats did not fit. */
  idsToCarry(after: Position): { ids: string[]; isCut: boolean } {
    const idOf = (record: Item): string => this.#idOf(record);
    const ahead = [...this.#repeats].filter((record) => this.#isAfter(record, after)).map(idOf);
    const recent = [...this.carriedIds, ...this.items.slice(-RECENT_IDS).map(idOf)].slice(-RECENT_IDS);
    let length = 0;
    const fits = (id: string): boolean => {
      length += Buffer.byteLength(JSON.stringify(id));
      return length <= MAX_CARRIED_LENGTH;
    };
    const fitting = ahead.filter(fits);
    return { ids: [...fitting, ...recent.filter(fits)], isCut: fitting.length < ahead.length };
  }

  #idOf(record: Item): string {
    return this.positionOf(record)[1];
  }

  #isAfter(record: Item, position: Position): boolean {
    return comparePositions(this.positionOf(record), position) > 0;
  }
}
