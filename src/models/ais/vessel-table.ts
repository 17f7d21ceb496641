import { type Point, reportedPoint } from "../../geo/geometry.js";

/** Where a vessel was last heard. */
export interface VesselPosition extends Point {
  mmsi: number;
  heardAtMs: number;
  isUnderWay: boolean;
}

const MAX_VESSELS = 250_000;
const UNDER_WAY_FROM_KNOTS = 3;
const SPEED_NOT_AVAILABLE = 102.3;

/** Undefined for what is no ship (aircraft, buoys, placeholders), and for "position not available" (91, 181). */
export function positionOf(
  mmsi: number,
  latitude: number,
  longitude: number,
  knots: number | undefined,
  heardAtMs: number,
): VesselPosition | undefined {
  if (mmsi < 200_000_000 || mmsi >= 800_000_000) return undefined;
  if (!reportedPoint(latitude, longitude)) return undefined;
  const isUnderWay = knots !== undefined && knots >= UNDER_WAY_FROM_KNOTS && knots < SPEED_NOT_AVAILABLE;
  return { mmsi, latitude, longitude, heardAtMs, isUnderWay };
}

/** Each vessel's latest position, in columns of a fixed size. When it is full, those heard longest ago make room. */
export class VesselTable {
  /** Up to this time, positions have been dropped for want of room. */
  evictedUpToMs = Number.NEGATIVE_INFINITY;
  readonly #slots = new Map<number, number>();
  readonly #free: number[] = [];
  readonly #heardAtMs: Float64Array;
  readonly #latitude: Float32Array;
  readonly #longitude: Float32Array;
  readonly #isUnderWay: Uint8Array;

  constructor(private readonly capacity = MAX_VESSELS) {
    this.#heardAtMs = new Float64Array(capacity);
    this.#latitude = new Float32Array(capacity);
    this.#longitude = new Float32Array(capacity);
    this.#isUnderWay = new Uint8Array(capacity);
  }

  get size(): number {
    return this.#slots.size;
  }

  put({ mmsi, latitude, longitude, heardAtMs, isUnderWay }: VesselPosition): void {
    let slot = this.#slots.get(mmsi);
    if (slot === undefined) {
      if (this.size === this.capacity) this.#makeRoom();
      slot = this.#free.pop() ?? this.size;
      this.#slots.set(mmsi, slot);
    }
    this.#heardAtMs[slot] = heardAtMs;
    this.#latitude[slot] = latitude;
    this.#longitude[slot] = longitude;
    this.#isUnderWay[slot] = Number(isUnderWay);
  }

  /** It may be written to meanwhile. Vessels last heard before `sinceMs` are forgotten on the way. */
  *sweep(sinceMs: number): Generator<VesselPosition> {
    // A Map's walk takes in what is added during it, which a flood of new vessels could keep up for ever.
    let left = this.size;
    for (const [mmsi, slot] of this.#slots) {
      if (left-- === 0) return;
      const heardAtMs = this.#heardAtMs[slot] as number;
      if (heardAtMs < sinceMs) this.#forget(mmsi, slot);
      else {
        const latitude = this.#latitude[slot] as number;
        yield {
          mmsi,
          latitude,
          longitude: this.#longitude[slot] as number,
          heardAtMs,
          isUnderWay: this.#isUnderWay[slot] === 1,
        };
      }
    }
  }

  /** Frees a twentieth at once, so that the pass over the table is rare. The time to cut at comes from a sample. */
  #makeRoom(): void {
    const step = Math.ceil(this.capacity / 1000);
    const times = Float64Array.from(
      { length: Math.floor(this.capacity / step) },
      (_, index) => this.#heardAtMs[index * step] as number,
    ).sort();
    const cutMs = times[Math.floor(times.length / 20)] as number;
    for (const [mmsi, slot] of this.#slots) {
      if ((this.#heardAtMs[slot] as number) <= cutMs) this.#forget(mmsi, slot);
      if (this.#free.length >= this.capacity / 20) break;
    }
    this.evictedUpToMs = Math.max(this.evictedUpToMs, cutMs);
  }

  #forget(mmsi: number, slot: number): void {
    this.#slots.delete(mmsi);
    this.#free.push(slot);
  }
}
