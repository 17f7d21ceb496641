import { DAY_MS } from "../base/time.js";

export interface SampleRequest {
  url: URL;
  method: string;
  headers: Readonly<Record<string, string | undefined>>;
  body: string;
  nowMs: number;
}

export interface SampleReply {
  status?: number;
  headers?: Record<string, string>;
  body: string | Uint8Array;
}

/** Invented replies in a provider's own wire format, dated by the clock and honouring the request. */
export interface Sample {
  hosts: readonly string[];
  /** Undefined is a 404. */
  answer(request: SampleRequest): SampleReply | undefined;
}

export function json(value: unknown, status = 200): SampleReply {
  return { status, headers: { "content-type": "application/json" }, body: JSON.stringify(value) };
}

export function text(body: string, contentType = "text/plain", status = 200): SampleReply {
  return { status, headers: { "content-type": contentType }, body };
}

/** A number from 0 up to 1 that depends only on its seeds, so a sample says the same thing each time it is asked. */
export function noise(...seeds: (string | number)[]): number {
  let hash = 2166136261;
  const joined = seeds.join("|");
  for (let at = 0; at < joined.length; at++) hash = Math.imul(hash ^ joined.charCodeAt(at), 16777619);
  hash = Math.imul(hash ^ (hash >>> 15), 2246822507);
  hash = Math.imul(hash ^ (hash >>> 13), 3266489909);
  return ((hash ^ (hash >>> 16)) >>> 0) / 2 ** 32;
}

export function pick<Item>(items: readonly Item[], ...seeds: (string | number)[]): Item {
  return items[Math.floor(noise(...seeds) * items.length)] as Item;
}

/** A symbol, series or indicator that starts with NOPE is one that a sample does not know. */
export function isUnknownId(id: string): boolean {
  return /^nope/i.test(id);
}

/** True on about one day in four, for states that should come and go. */
export function isSpell(seed: string, nowMs: number): boolean {
  return noise(seed, Math.floor(nowMs / DAY_MS)) < 0.25;
}
