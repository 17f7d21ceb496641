// Ways to grow a small sample to the size of a real reply.
import { noise } from "../../src/sandbox/sample.js";

export type Row = Record<string, unknown>;
export type Grow = (body: string) => string;

export interface Size {
  /** A count, or how many times the sample's. */
  rows: number | { times: number };
  /** Real rows carry fields that no adapter reads. Padding stands in for them. */
  rowBytes?: number;
}

/** Gives the fields in which the copy of a row differs from it. `copy` stays the same when the sample gains rows. */
export type Vary = (row: Row, index: number, copy: number) => Row;

export function grown(sample: readonly Row[], { rows, rowBytes = 0 }: Size, vary: Vary): Row[] {
  const length = typeof rows === "number" ? rows : Math.round(sample.length * rows.times);
  const padding = "x".repeat(Math.max(0, rowBytes - JSON.stringify(sample[0] ?? "").length));
  return Array.from({ length: sample.length > 0 ? length : 0 }, (_, index) => {
    const row = sample[index % sample.length] as Row;
    const changes = index < sample.length ? {} : vary(row, index, Math.floor(index / sample.length));
    return Array.isArray(row) ? Object.assign([...row], changes) : { ...row, ...changes, ...(padding && { padding }) };
  });
}

/** Grows the list at a dotted path. */
export function jsonList(path: string, size: Size, vary: Vary): Grow {
  return (body) => {
    const whole = JSON.parse(body) as Row;
    const names = path.split(".");
    const last = names.pop() as string;
    const parent = names.reduce((inner, name) => inner[name] as Row, whole);
    parent[last] = grown(parent[last] as Row[], size, vary);
    return JSON.stringify(whole);
  };
}

/** For a sample with no quoted cells. */
export function csvTable({ rows, rowBytes = 0 }: Size, vary: Vary): Grow {
  return (body) => {
    const [header = "", ...lines] = body.trimEnd().split(/\r?\n/);
    const names = header.split(",");
    const sample = lines.map((line) => Object.fromEntries(line.split(",").map((cell, at) => [names[at], cell])));
    const padding = "x".repeat(Math.max(0, rowBytes - (lines[0]?.length ?? 0)));
    const all = grown(sample, { rows }, vary).map((row) => `${Object.values(row).join()},${padding}\r\n`);
    return `${header},padding\r\n${all.join("")}`;
  };
}

/** A coordinate, moved by up to two degrees towards zero. */
export function moved(degrees: unknown, ...seeds: (string | number)[]): number {
  return Number((Number(degrees) - Math.sign(Number(degrees)) * 2 * noise(...seeds)).toFixed(4));
}
