import type { VesselPosition } from "./position.js";

/** Where each field starts in a row. Rows are cached, so a change needs a new revision of the feeds that hold them. */
const AT = {
  heard: 0,
  mmsi: 8,
  latitude: 12,
  longitude: 16,
  speed: 20,
  course: 22,
  heading: 24,
  status: 26,
  underWay: 28,
  name: 29,
};
/** An AIS name has at most 20 ASCII characters. */
const NAME_BYTES = 20;
const ROW_BYTES = AT.name + NAME_BYTES;
const MICRODEGREES = 1e6;
const UNKNOWN = 0xffff;

/** Vessel positions packed in 49 bytes each, as a world of them would take ten times that as objects. */
export class PositionRows {
  readonly length: number;
  readonly #bytes: Buffer;
  readonly #view: DataView;

  constructor({ buffer, byteOffset, length }: Uint8Array) {
    this.length = length / ROW_BYTES;
    this.#bytes = Buffer.from(buffer, byteOffset, length);
    this.#view = new DataView(buffer, byteOffset, length);
  }

  static allocate(rows: number): PositionRows {
    return new PositionRows(new Uint8Array(rows * ROW_BYTES));
  }

  write(row: number, position: VesselPosition): void {
    const start = row * ROW_BYTES;
    this.#view.setFloat64(start + AT.heard, position.heardAtMs);
    this.#view.setUint32(start + AT.mmsi, position.mmsi);
    this.#view.setInt32(start + AT.latitude, Math.round(position.latitude * MICRODEGREES));
    this.#view.setInt32(start + AT.longitude, Math.round(position.longitude * MICRODEGREES));
    this.#writeTenths(start + AT.speed, position.speedKnots);
    this.#writeTenths(start + AT.course, position.courseDegrees);
    this.#writeTenths(start + AT.heading, position.headingDegrees);
    this.#writeTenths(start + AT.status, position.navigationalStatus);
    this.#view.setUint8(start + AT.underWay, Number(position.isUnderWay));
    this.#bytes.write((position.name ?? "").padEnd(NAME_BYTES), start + AT.name, NAME_BYTES, "latin1");
  }

  copyRow(row: number, from: PositionRows, fromRow: number): void {
    from.#bytes.copy(this.#bytes, row * ROW_BYTES, fromRow * ROW_BYTES, (fromRow + 1) * ROW_BYTES);
  }

  firstRows(count: number): Uint8Array {
    return this.#bytes.subarray(0, count * ROW_BYTES);
  }

  mmsi(row: number): number {
    return this.#view.getUint32(row * ROW_BYTES + AT.mmsi);
  }

  heardAtMs(row: number): number {
    return this.#view.getFloat64(row * ROW_BYTES + AT.heard);
  }

  /** Only what counting and filtering need. */
  position(row: number): VesselPosition {
    const start = row * ROW_BYTES;
    return {
      mmsi: this.mmsi(row),
      latitude: this.#view.getInt32(start + AT.latitude) / MICRODEGREES,
      longitude: this.#view.getInt32(start + AT.longitude) / MICRODEGREES,
      heardAtMs: this.heardAtMs(row),
      isUnderWay: this.#view.getUint8(start + AT.underWay) === 1,
    };
  }

  details(row: number): Pick<VesselPosition, "speedKnots" | "courseDegrees" | "headingDegrees" | "navigationalStatus"> {
    const start = row * ROW_BYTES;
    return {
      speedKnots: this.#readTenths(start + AT.speed),
      courseDegrees: this.#readTenths(start + AT.course),
      headingDegrees: this.#readTenths(start + AT.heading),
      navigationalStatus: this.#readTenths(start + AT.status),
    };
  }

  name(row: number): string {
    return this.#bytes.toString("latin1", row * ROW_BYTES + AT.name, (row + 1) * ROW_BYTES).trimEnd();
  }

  #writeTenths(offset: number, value: number | undefined): void {
    this.#view.setUint16(offset, value === undefined ? UNKNOWN : Math.round(value * 10));
  }

  #readTenths(offset: number): number | undefined {
    const tenths = this.#view.getUint16(offset);
    return tenths === UNKNOWN ? undefined : tenths / 10;
  }
}
