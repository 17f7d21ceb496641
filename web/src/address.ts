import { HOUR_MS } from "./format.js";

export interface Camera {
  lat: number;
  lon: number;
  zoom: number;
}

/** Epoch milliseconds, both inclusive. */
export interface Span {
  start: number;
  end: number;
}

/** All that the address holds. A key is no part of it. */
export interface ViewState {
  /** Unset shows the whole world. */
  camera: Camera | undefined;
  /** The ids of the layers that are switched off. */
  off: readonly string[];
  /** A fixed span, or the hours up to `asOf` or now. */
  range: Span | { hours: number };
  /** Shows what the server knew at this past moment. */
  asOf: number | undefined;
  /** The record whose card is open, as `layer/id`. An event's layer is `event`. */
  selected: string;
  /** The open panel's name, and what it is about, such as a place's id. */
  panel: string;
  subject: string;
}

const DEFAULT_HOURS = 24;
/** The API counts events over no more than this. */
export const LONGEST_RANGE_MS = 3650 * 24 * HOUR_MS;

const writeTime = (ms: number): string => new Date(ms).toISOString().replace(/(:00)?\.000Z$/, "Z");

function readTime(text: string | null | undefined): number | undefined {
  const ms = /^\d{4}-\d\d-\d\d(T[\d:.]+Z)?$/.test(text ?? "") ? Date.parse(text ?? "") : Number.NaN;
  return ms >= 0 ? ms : undefined;
}

function readCamera(text: string): Camera | undefined {
  const [lat = Number.NaN, lon = Number.NaN, zoom = Number.NaN] = text.split(",").map(Number.parseFloat);
  return Math.abs(lat) <= 90 && Math.abs(lon) <= 180 && Math.abs(zoom) <= 24 ? { lat, lon, zoom } : undefined;
}

function readRange(text: string): ViewState["range"] | undefined {
  const [, count, unit] = /^([1-9]\d*)([hd])$/.exec(text) ?? [];
  const hours = Number(count) * (unit === "d" ? 24 : 1);
  if (hours * HOUR_MS <= LONGEST_RANGE_MS) return { hours };
  const [start, end] = text.split("/").map(readTime);
  if (start === undefined || end === undefined) return undefined;
  return start < end && end - start <= LONGEST_RANGE_MS ? { start, end } : undefined;
}

function writeRange(range: ViewState["range"]): string {
  if ("start" in range) return `${writeTime(range.start)}/${writeTime(range.end)}`;
  if (range.hours === DEFAULT_HOURS) return "";
  return range.hours % 24 === 0 ? `${range.hours / 24}d` : `${range.hours}h`;
}

/** Reads an address's fragment. A part that cannot be read takes its default, and is named in `unread`. */
export function readAddress(fragment: string): { state: ViewState; unread: string[] } {
  const parts = new URLSearchParams(fragment.replace(/^#/, ""));
  const unread: string[] = [];
  const read = <Value>(name: string, parse: (text: string) => Value | undefined): Value | undefined => {
    const text = parts.get(name);
    const value = text ? parse(text) : undefined;
    if (text && value === undefined) unread.push(name);
    return value;
  };
  const state = {
    camera: read("at", readCamera),
    off: read("off", (text) => text.split(",")) ?? [],
    range: read("range", readRange) ?? { hours: DEFAULT_HOURS },
    asOf: read("as_of", readTime),
    selected: parts.get("selected") ?? "",
    panel: parts.get("panel") ?? "",
    subject: parts.get("subject") ?? "",
  };
  return { state, unread };
}

export function writeAddress({ camera, off, range, asOf, selected, panel, subject }: ViewState): string {
  const parts = {
    at: camera ? [camera.lat, camera.lon, camera.zoom].join() : "",
    off: off.join(),
    range: writeRange(range),
    as_of: asOf === undefined ? "" : writeTime(asOf),
    selected,
    panel,
    subject,
  };
  const query = new URLSearchParams(Object.entries(parts).filter(([, text]) => text)).toString();
  return query && `#${query.replace(/%2C|%2F|%3A/g, decodeURIComponent)}`;
}
