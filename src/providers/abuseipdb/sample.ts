import { json, type Sample } from "../../sandbox/sample.js";
import { COUNTRIES, hoursAgo, several, withoutZone } from "../../sandbox/threats.js";

export const sample: Sample = {
  hosts: ["api.abuseipdb.com"],
  answer: ({ nowMs }) =>
    json({
      meta: { generatedAt: `${withoutZone(hoursAgo(nowMs, 0))}+00:00` },
      data: several(24, (index) => ({
        ipAddress: index % 6 === 5 ? `2001:db8:1::${index}` : `203.0.113.${index + 1}`,
        countryCode: COUNTRIES[index % COUNTRIES.length],
        abuseConfidenceScore: 100,
        lastReportedAt: `${withoutZone(hoursAgo(nowMs, index / 4))}+00:00`,
      })),
    }),
};
