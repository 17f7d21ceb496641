import { z } from "zod";
import { credential } from "../../base/settings.js";
import { HOUR_MS } from "../../base/time.js";
import type { FeedIo } from "../../feeds/feed.js";
import { EUROPEAN_UNION } from "../../reference/economies.js";
import { defineProvider } from "../../upstream/provider.js";

export const apiKey = credential(
  "WTO_API_KEY",
  "Unlocks trade restrictions, and newer tariff and trade figures.",
  "https://apiportal.wto.org",
);

export const wto = defineProvider({
  id: "wto",
  name: "World Trade Organization",
  url: "https://www.wto.org",
  attribution: "World Trade Organization",
  licence: "WTO terms of use, which limit commercial redistribution",
  commercialUse: "unclear",
  settings: [apiKey],
  quotas: () => [{ calls: 10_000, perMs: HOUR_MS }],
});

/** The most that a caller can ask for, and so the most that is kept of a list. */
export const MAX_LIST_ITEMS = 100;

export function keyHeader({ settings }: FeedIo): Record<string, string | undefined> {
  return { "ocp-apim-subscription-key": settings.get(apiKey) };
}

/** Restrictions and notices put a letter before a member's code: U for a union, C for a country. */
export function prefixed(code: string): string {
  return (code === EUROPEAN_UNION.code ? "U" : "C") + code;
}

export const prefixedCode: z.ZodType<string> = z
  .string()
  .trim()
  .regex(/^[A-Z]?\d{3}$/)
  .transform((code) => code.slice(-3));

/** The YYYY-MM-DD that a date or time begins with, whatever its zone. */
export const statedDay: z.ZodType<string> = z
  .string()
  .transform((text) => text.slice(0, 10))
  .pipe(z.iso.date());
