import { z } from "zod";
import { listSchema, type Setting, type Settings } from "../base/settings.js";

export interface Quota {
  /** In the provider's own unit: calls, or credits where requests have a `cost`. */
  calls: number;
  /** Windows are aligned to UTC. */
  perMs: number;
}

/** What is true of a provider, whatever we ask it. */
export interface Provider {
  readonly kind: "provider";
  readonly id: string;
  readonly name: string;
  readonly url: string;
  readonly attribution: string;
  readonly licence: string;
  readonly commercialUse: "allowed" | "unclear" | "forbidden" | "with-credential";
  /** Where only one of its credentials allows commercial use, that one. */
  readonly commercialCredential?: Setting;
  /** Its credentials and other settings. */
  readonly settings?: readonly Setting[];
  readonly quotas?: (settings: Settings) => readonly Quota[];
  /** Its terms must be accepted by the operator: WORLDMON_ENABLED_PROVIDERS switches it on. */
  readonly offByDefault?: boolean;
  /** It stalls or refuses a User-Agent that gives no way to contact the operator. */
  readonly needsContact?: boolean;
  /** Its users report that it blocks cloud addresses: everywhere, or only at the endpoint with this id. */
  readonly blocksCloudAddresses?: true | { endpoint: string };
}

export function defineProvider(facts: Omit<Provider, "kind">): Provider {
  return { kind: "provider", ...facts };
}

/** Calls that fail and are throttled together. Each endpoint has its own breaker, queue and Retry-After wait. */
export interface Endpoint {
  /** Unique within the provider. */
  readonly id: string;
  readonly baseUrl: string;
  /** Covers the whole body. Default 15 s. */
  readonly timeoutMs?: number;
  /** After decompression. Default 16 MiB. */
  readonly maxBytes?: number;
  /** Between the starts of two calls. Default none. */
  readonly minIntervalMs?: number;
  /** Calls at once. Default 4. */
  readonly concurrency?: number;
  /** Calls that may wait their turn; more are refused. Default 200. */
  readonly maxQueue?: number;
  /** False where a second try costs too much: money, or a tiny quota. */
  readonly retry?: boolean;
  /** A header other than Retry-After that gives the wait in seconds. */
  readonly retryAfterHeader?: string;
  /** Its error replies can name the operator's account, so only their status is reported. */
  readonly privateErrors?: boolean;
  /** The operator's own server: reached without the gateway. */
  readonly direct?: boolean;
}

export const disabledProviders: Setting<string[]> = {
  name: "WORLDMON_DISABLED_PROVIDERS",
  about: "Comma-separated ids of providers that are never called.",
  schema: listSchema,
};

export const enabledProviders: Setting<string[]> = {
  name: "WORLDMON_ENABLED_PROVIDERS",
  about: "Comma-separated ids of providers that are off until you accept their terms.",
  schema: listSchema,
};

export const commercial: Setting<boolean> = {
  name: "WORLDMON_COMMERCIAL",
  about: "Switches off providers whose terms forbid, or do not clearly allow, commercial use.",
  schema: z.stringbool({ error: "must be true or false" }).default(false),
};

/** Why the operator's settings keep a provider switched off, if they do. */
export function whySwitchedOff(provider: Provider, settings: Settings): string | undefined {
  if (settings.get(disabledProviders).includes(provider.id)) return `switched off by ${disabledProviders.name}`;
  if (provider.offByDefault && !settings.sandbox && !settings.get(enabledProviders).includes(provider.id)) {
    return `off until you accept its terms and add ${provider.id} to ${enabledProviders.name}`;
  }
  if (!settings.get(commercial) || provider.commercialUse === "allowed") return undefined;
  const credentials = provider.commercialCredential ? [provider.commercialCredential] : provider.settings;
  const licensed = credentials?.some((setting) => setting.secret && settings.text(setting));
  if (provider.commercialUse === "with-credential" && licensed) return undefined;
  return `switched off by ${commercial.name}, as its terms are: ${provider.licence}`;
}
