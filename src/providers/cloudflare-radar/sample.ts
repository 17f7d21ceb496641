import { DAY_MS, isoSecond, MINUTE_MS } from "../../base/time.js";
import { outagesBetween } from "../../sandbox/outages.js";
import { json, pick, type Sample } from "../../sandbox/sample.js";

export const sample: Sample = {
  hosts: ["api.cloudflare.com"],
  answer({ url, nowMs }) {
    const annotations = outagesBetween(nowMs - 30 * DAY_MS, nowMs)
      .filter(({ dropPercent }) => dropPercent > 50)
      .map(({ country, startMs, endMs, dropPercent }) => ({
        id: String(startMs / MINUTE_MS),
        description: "An invented outage, for the sandbox",
        scope: dropPercent > 90 ? null : "Several provinces",
        startDate: isoSecond(startMs),
        endDate: endMs > nowMs ? null : isoSecond(endMs),
        locations: [country],
        asnsDetails: [{ asn: "64496", name: "Sample Telecom", location: { code: country } }],
        linkedUrl: null,
        outage: {
          outageCause: pick(["POWER_OUTAGE", "CABLE_CUT", "WEATHER", "UNKNOWN"], "cause", startMs),
          outageType: dropPercent > 90 ? "NATIONWIDE" : "REGIONAL",
        },
      }));
    return json({
      success: true,
      errors: [],
      result: { annotations: annotations.slice(Number(url.searchParams.get("offset"))) },
    });
  },
};
