import { Slice } from "../../base/slices.js";
import type { VesselPosition } from "./position.js";
import { PositionRows } from "./position-rows.js";

const MAX_VESSELS = 250_000;

/** Each vessel's latest position, in rows of a fixed size. When it is full, those heard longest ago make room. */
export class VesselTable {
  /** Up to this time, positions have been dropped for want of room. */
  evictedUpToMs = Number.NEGATIVE_INFINITY;
  readonly #slots = new Map<number, number>();
  readonly #free: number[] = [];
  readonly #rows: PositionRows;

  constructor(private readonly capacity = MAX_VESSELS) {
    this.#rows = PositionRows.allocate(capacity);
  }

  get size(): number {
    return this.#slots.size;
  }

  put(position: VesselPosition): void {
    const { mmsi } = position;
    let slot = this.#slots.get(mmsi);
    if (slot === undefined) {
      if (this.size === this.capacity) this.#makeRoom();
      slot = this.#free.pop() ?? this.size;
      this.#slots.set(mmsi, slot);
    }
    this.#rows.write(slot, position);
  }

  /** It may be written to meanwhile. Vessels last heard before `sinceMs` are forgotten on the way. */
  *sweep(sinceMs: number): Generator<VesselPosition> {
    // A Map's walk takes in what is added during it, which a flood of new vessels could keep up for ever.
    let left = this.size;
    for (const [mmsi, slot] of this.#slots) {
      if (left-- === 0) return;
      if (this.#rows.heardAtMs(slot) < sinceMs) this.#forget(mmsi, slot);
      else yield this.#rows.position(slot);
    }
  }

  /** A copy of the rows of the vessels heard since then, ordered by MMSI. It may be written to meanwhile. */
  async heardSince(sinceMs: number): Promise<Uint8Array> {
    const heard = new Uint32Array(this.size);
    let total = 0;
    for (const slot of this.#slots.values())
      if (this.#rows.heardAtMs(slot) >= sinceMs) heard[total++] = this.#rows.mmsi(slot);
    const copy = PositionRows.allocate(total);
    const slice = new Slice();
    let count = 0;
    for (const mmsi of heard.subarray(0, total).sort()) {
      const slot = this.#slots.get(mmsi);
      if (slot !== undefined) copy.copyRow(count++, this.#rows, slot);
      if (count % 256 === 0 && slice.spent()) await slice.next();
    }
    return copy.firstRows(count);
  }

  /** Frees a twentieth at once, so that the pass over the table is rare. The time to cut at comes from a sample. */
  #makeRoom(): void {
    const step = Math.ceil(this.capacity / 1000);
    const times = Float64Array.from({ length: Math.floor(this.capacity / step) }, (_, index) =>
      this.#rows.heardAtMs(index * step),
    ).sort();
    const cutMs = times[Math.floor(times.length / 20)] as number;
    for (const [mmsi, slot] of this.#slots) {
      if (this.#rows.heardAtMs(slot) <= cutMs) this.#forget(mmsi, slot);
      if (this.#free.length >= this.capacity / 20) break;
    }
    this.evictedUpToMs = Math.max(this.evictedUpToMs, cutMs);
  }

  #forget(mmsi: number, slot: number): void {
    this.#slots.delete(mmsi);
    this.#free.push(slot);
  }
}
