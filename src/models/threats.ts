// Types and parsing shared by the threat lists. Indicators are only ever read as text: nothing here fetches or resolves
// one.

import { createHash } from "node:crypto";
import { isIP } from "node:net";
import { create } from "@bufbuild/protobuf";
import { z } from "zod";
import {
  type CriticalityLevel,
  type CyberThreat,
  CyberThreatSchema,
  type CyberThreatSource,
  type CyberThreatType,
  CyberThreatIndicatorType as Form,
} from "../../gen/worldmon/cyber/v1/cyber_pb.js";
import { credential } from "../base/settings.js";
import type { Feed, Loaded } from "../feeds/feed.js";
import { newest, type Records } from "../feeds/records.js";
import { countryByCode } from "../reference/countries.js";
import type { Provider } from "../upstream/provider.js";
import { isReservedHost } from "./reserved-hosts.js";

/** One key serves both of abuse.ch's lists, URLhaus and Feodo Tracker. */
export const abuseChKey = credential("URLHAUS_AUTH_KEY", "Unlocks URLs that serve malware.", "https://auth.abuse.ch/");

export type ThreatFeed = Feed<null, CyberThreat[]>;

export const MAX_TAGS = 20;

export interface Indicator {
  text: string;
  form: Form;
}

/** IPv6 has many spellings of one address, and a URL's host has the shortest. */
export const ipIndicator: z.ZodType<Indicator> = z
  .string()
  .trim()
  .refine((text) => isIP(text) !== 0 && !text.includes("%"))
  .transform((text) => ({
    text: isIP(text) === 6 ? new URL(`http://[${text}]`).hostname.slice(1, -1) : text,
    form: Form.IP,
  }));

export const domainIndicator: z.ZodType<Indicator> = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .regex(/^[\p{L}\p{N}_-]+(\.[\p{L}\p{N}_-]+)+\.?$/u)
  .transform((text) => ({ text: text.replace(/\.$/, ""), form: Form.DOMAIN }));

/** Kept exactly as it was listed, as that is what blocklists match. */
export const urlIndicator: z.ZodType<Indicator> = z
  .string()
  .trim()
  .max(8192)
  .refine((text) => /^(https?|t?ftp):\/\/\P{Cc}+$/iu.test(text) && URL.canParse(text))
  .transform((text) => ({ text, form: Form.URL }));

export interface ThreatReport {
  indicator: Indicator;
  type: CyberThreatType;
  severity: CriticalityLevel;
  country?: string | undefined;
  malwareFamily?: string | undefined;
  tags?: readonly string[];
  firstSeenMs?: number | undefined;
  lastSeenMs?: number | undefined;
}

export function threatOf(provider: Provider, source: CyberThreatSource, report: ThreatReport): CyberThreat {
  const { indicator, type, severity, malwareFamily, tags = [], firstSeenMs, lastSeenMs } = report;
  return create(CyberThreatSchema, {
    id: createHash("sha256").update(indicator.text).digest("hex").slice(0, 20),
    type,
    source,
    indicator: indicator.text,
    indicatorType: indicator.form,
    country: countryByCode(report.country ?? "")?.alpha2,
    severity,
    malwareFamily,
    tags: [...new Set(tags.filter(Boolean))].slice(0, MAX_TAGS),
    firstSeenAt: firstSeenMs === undefined ? undefined : BigInt(firstSeenMs),
    // A last sighting that is only a date can fall before the first.
    lastSeenAt: lastSeenMs === undefined ? undefined : BigInt(Math.max(lastSeenMs, firstSeenMs ?? lastSeenMs)),
    providers: [provider.id],
  });
}

export function hostOf({ indicator, indicatorType }: CyberThreat): string {
  return indicatorType === Form.URL ? new URL(indicator).hostname.toLowerCase() : indicator;
}

/** Private and reserved addresses are left out: a user who blocked one would block their own network. */
export function loadedThreats(records: Records<CyberThreat>, coverage?: string): Loaded<CyberThreat[]> {
  const value = records.value.filter((threat) => !isReservedHost(hostOf(threat)));
  const reserved = records.value.length - value.length;
  const notes = [coverage, reserved > 0 && `Left out as private or reserved addresses: ${reserved}`];
  const note = notes.filter(Boolean).join(". ") || undefined;
  return { ...records, value, dataAtMs: newest(value, ({ lastSeenAt }) => lastSeenAt), note };
}

export function linesOf(text: string): string[] {
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line && !line.startsWith("#"));
}
