import type { InternetOutage } from "../../../gen/worldmon/infrastructure/v1/infrastructure_pb.js";
import { sortedBy } from "../../base/order.js";
import { HOUR_MS } from "../../base/time.js";
import { derivedFrom } from "../../feeds/derived.js";
import { outagePosition } from "../../models/outages.js";
import { overlaps } from "../../request/range.js";

type Outages = readonly InternetOutage[];

// Overlap alone would let one network's months-long outage absorb every later one in its country.
const SAME_START_MS = 6 * HOUR_MS;

/** Merges and sorts both providers' outages. A duplicate adds its severity and signals to the confirmed record. */
export const mergeProviders = derivedFrom(([detected, confirmed]: [Outages, Outages]): Outages => {
  if (confirmed.length === 0) return detected;
  const records = [...confirmed];
  for (const outage of detected) {
    const index = confirmed.findIndex((other) => isSameOutage(outage, other));
    const record = records[index];
    if (!record) records.push(outage);
    else {
      records[index] = {
        ...record,
        severity: Math.max(record.severity, outage.severity),
        categories: [...new Set([...record.categories, ...outage.categories])],
      };
    }
  }
  return sortedBy(records, outagePosition);
});

export function isSameOutage(detected: InternetOutage, confirmed: InternetOutage): boolean {
  if (detected.country !== confirmed.country) return false;
  if (Math.abs(Number(detected.detectedAt - confirmed.detectedAt)) > SAME_START_MS) return false;
  // A record that has ended must not hide an ongoing outage.
  if (detected.endedAt === 0n && confirmed.endedAt !== 0n) return false;
  const period = { startMs: Number(detected.detectedAt), endMs: Number(detected.endedAt) || Number.POSITIVE_INFINITY };
  return overlaps(period, confirmed.detectedAt, confirmed.endedAt);
}
