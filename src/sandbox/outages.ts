import { DAY_MS, floorTo, HOUR_MS, isoSecond, MINUTE_MS, SECOND_MS } from "../base/time.js";
import { json, noise, pick, type Sample } from "./sample.js";

interface Invented {
  country: string;
  startMs: number;
  endMs: number;
  dropPercent: number;
}

const COUNTRIES = ["SD", "IQ", "CU", "MM", "HT", "SY", "PK", "VE", "GA", "TO", "YE", "NE"];
const SLOT_MS = 12 * HOUR_MS;

/** One outage in each half day. Every other one outlasts a day, so that one is always going on. */
function outagesBetween(fromMs: number, untilMs: number): Invented[] {
  const outages: Invented[] = [];
  for (let slotMs = floorTo(untilMs, SLOT_MS); slotMs > fromMs - 2 * DAY_MS; slotMs -= SLOT_MS) {
    const slot = slotMs / SLOT_MS;
    const startMs = slotMs + Math.floor(noise("start", slot) * 36) * 10 * MINUTE_MS;
    const endMs = startMs + (slot % 2 === 0 ? 31 : 1 + Math.floor(noise("length", slot) * 4)) * HOUR_MS;
    const country = COUNTRIES.at(slot % COUNTRIES.length) as string;
    if (startMs < untilMs && endMs >= fromMs)
      outages.push({ country, startMs, endMs, dropPercent: pick([18, 35, 62, 97], "drop", slot) });
  }
  return outages;
}

export const ioda: Sample = {
  hosts: ["api.ioda.inetintel.cc.gatech.edu"],
  answer({ url }) {
    const [fromMs = 0, untilMs = 0] = ["from", "until"].map((name) => Number(url.searchParams.get(name)) * SECOND_MS);
    const data = outagesBetween(fromMs, untilMs).flatMap(({ country, startMs, endMs, dropPercent }) =>
      ["bgp", "ping-slash24"].map((datasource) => {
        const duration = (Math.min(endMs, untilMs) - startMs) / SECOND_MS;
        const score = (dropPercent * duration) / 60;
        return {
          location: `country/${country}`,
          start: startMs / SECOND_MS,
          duration,
          method: "median",
          datasource,
          score,
        };
      }),
    );
    return json({ type: "outages.events", error: null, data: Number(url.searchParams.get("page")) > 0 ? [] : data });
  },
};

export const cloudflareRadar: Sample = {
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
