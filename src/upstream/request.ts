import type { Endpoint } from "./provider.js";
import type { Reply } from "./reply.js";

type QueryValue = string | number | boolean | undefined | readonly string[];

export interface UpstreamRequest {
  endpoint: Endpoint;
  /** Appended to the endpoint's base address. Put a caller's text through `encodeURIComponent`. */
  path?: string;
  /** Undefined values are left out; a list repeats the name. */
  query?: Record<string, QueryValue>;
  /** Names in lower case. Undefined values are left out. Without `accept`, any type is accepted. */
  headers?: Record<string, string | undefined>;
  /** Either of these makes it a POST. */
  json?: unknown;
  form?: Record<string, string>;
  /** What it takes from the provider's quota. Default 1. */
  cost?: number;
  /** Statuses outside 2xx that are answers and not failures, such as a 404 for an unknown symbol. */
  accept?: readonly number[];
  /** An OAuth token request. The token is shared by all calls, and renewed once on expiry or a 401. */
  bearer?: UpstreamRequest;
}

/** Runs inside the call's deadline. What it throws counts against the endpoint, and a `rate_limited` Failure holds it. */
export type ReadReply<Result> = (reply: Reply) => Promise<Result>;

export function urlOf({ endpoint, path = "", query = {} }: UpstreamRequest): URL {
  const url = new URL(endpoint.baseUrl + path);
  for (const [name, value] of Object.entries(query)) {
    for (const item of value === undefined ? [] : [value].flat()) url.searchParams.append(name, String(item));
  }
  return url;
}

export function contentOf({ json, form }: UpstreamRequest): { type: string; body: string } | undefined {
  if (form) return { type: "application/x-www-form-urlencoded", body: new URLSearchParams(form).toString() };
  return json === undefined ? undefined : { type: "application/json", body: JSON.stringify(json) };
}
