import { DAY_MS, parseUtc } from "../../base/time.js";
import { type Clash, clashes, csv } from "../../sandbox/conflict.js";
import { near } from "../../sandbox/hotspots.js";
import { json, type Sample, text } from "../../sandbox/sample.js";

function ucdpRow({ id, date, place, deaths }: Clash, midnight: string): object {
  const type = 1 + (id % 3);
  return {
    id,
    type_of_violence: type,
    side_a: type === 1 ? "Sample Force" : "Sample Militia",
    side_b: type === 3 ? "Civilians" : "Sample Armed Group",
    source_original: "sample witnesses",
    adm_1: place.province,
    ...near(place, id),
    country: place.country,
    country_id: place.gleditschWard,
    date_start: date + midnight,
    date_end: date + midnight,
    best: deaths,
    high: deaths + 2,
    low: Math.floor(deaths / 2),
  };
}

export const sample: Sample = {
  hosts: ["ucdp.uu.se", "ucdpapi.pcr.uu.se"],
  answer({ url, nowMs }) {
    const [, year, month] = /GEDEvent_v(\d+)_0_(\d+)\.csv$/.exec(url.pathname)?.map(Number) ?? [];
    if (year !== undefined && month !== undefined) {
      const endMs = Date.UTC(2000 + year, month);
      if (nowMs < endMs + 20 * DAY_MS) return undefined;
      const rows = clashes(Date.UTC(2000 + year, month - 1), endMs - 1).map((clash) => ucdpRow(clash, " 00:00:00.000"));
      return text(csv(rows), "text/csv");
    }
    const query = url.searchParams;
    const [fromMs, untilMs] = ["StartDate", "EndDate"].map((name) => parseUtc(query.get(name) ?? ""));
    if (fromMs === undefined || untilMs === undefined) return undefined;
    const states = query.get("Country")?.split(",").map(Number);
    const found = clashes(fromMs, untilMs).filter(({ place }) => states?.includes(place.gleditschWard) ?? true);
    const [size, page] = [Number(query.get("pagesize")), Number(query.get("page"))];
    const Result = found.slice(page * size, (page + 1) * size).map((clash) => ucdpRow(clash, "T00:00:00"));
    return json({ TotalCount: found.length, TotalPages: Math.ceil(found.length / size), Result });
  },
};
