import { ApiError } from "../../base/errors.js";
import { SECOND_MS } from "../../base/time.js";
import { WINDOW_SECONDS } from "../../store/minute-counts.js";
import type { Usage } from "../../store/store.js";

/** Something that a caller may do so many times a minute. */
export interface Allowance {
  /** The policy's name in the RateLimit headers. */
  readonly name: string;
  /** The caller's rate limit is divided by this. */
  readonly divisor: number;
  readonly counts: string;
}

export const REQUESTS: Allowance = { name: "requests", divisor: 1, counts: "requests" };
export const FETCHES: Allowance = { name: "fetches", divisor: 5, counts: "requests that start a provider fetch" };
export const AI_CALLS: Allowance = { name: "ai", divisor: 10, counts: "AI calls" };
export const UPDATES: Allowance = { name: "updates", divisor: 1, counts: "evaluations of watched queries" };
export const BAD_KEYS: Allowance = { name: "bad-keys", divisor: 1, counts: "requests without a valid key" };

// Node flattens each joined string to check it, so the same text is cheaper than an equal one.
let lastPolicy = { name: "", limit: 0, text: "" };

/** The headers of the IETF draft "RateLimit header fields for HTTP", as names and values. */
export function limitHeaders({ name }: Allowance, limit: number, { remaining, resetSeconds }: Usage): string[] {
  if (name !== lastPolicy.name || limit !== lastPolicy.limit)
    lastPolicy = { name, limit, text: `"${name}";q=${limit};w=${WINDOW_SECONDS}` };
  return ["ratelimit-policy", lastPolicy.text, "ratelimit", `"${name}";r=${remaining};t=${resetSeconds}`];
}

export class LimitReached extends ApiError {
  override readonly headers: readonly string[];

  constructor(allowance: Allowance, limit: number, usage: Usage) {
    const message = `The limit of ${limit} ${allowance.counts} a minute is reached. Try again in ${usage.resetSeconds} s.`;
    super("rate_limited", message, usage.resetSeconds * SECOND_MS);
    this.headers = limitHeaders(allowance, limit, usage);
  }
}
