import { isoDate, yearOf } from "../../base/time.js";
import { countryByCode } from "../../reference/countries.js";
import { csv } from "../../sandbox/conflict.js";
import { QUIET, TROUBLED } from "../../sandbox/hotspots.js";
import { json, noise, type Sample, text } from "../../sandbox/sample.js";

/** The last three months of a country: by district where it is troubled, and as a whole where it is not. */
function hapiRows(alpha3: string, nowMs: number, midnight: string): { reference_period_start: string }[] {
  const isTroubled = TROUBLED.some(({ iso }) => countryByCode(String(iso))?.alpha3 === alpha3);
  const today = new Date(nowMs);
  return [2, 1, 0].flatMap((back) => {
    const start = isoDate(Date.UTC(today.getUTCFullYear(), today.getUTCMonth() - back));
    return (isTroubled ? ["North", "South"] : [null]).flatMap((district) => {
      const events = Math.floor((isTroubled ? 300 : 6) * noise(alpha3, start, district ?? ""));
      const row = (event_type: string, count: number, fatalities: number | null) => ({
        location_code: alpha3,
        admin2_name: district,
        admin_level: district ? 2 : 0,
        event_type,
        events: count,
        fatalities,
        reference_period_start: start + midnight,
      });
      const deaths = isTroubled ? events : 0;
      return [
        row("civilian_targeting", events >> 2, deaths >> 2),
        row("demonstration", 5 + (events % 40), null),
        row("political_violence", events, deaths),
      ];
    });
  });
}

export const sample: Sample = {
  hosts: ["hapi.humdata.org", "data.humdata.org"],
  answer({ url, nowMs }) {
    const alpha3 = url.searchParams.get("location_code");
    if (alpha3) return json({ data: hapiRows(alpha3, nowMs, "T00:00:00") });
    if (url.pathname.endsWith("/package_show")) {
      const year = yearOf(nowMs);
      const resources = [year - 1, year].map((each) => ({
        format: "CSV",
        url: `https://data.humdata.org/dataset/sample/download/hdx_hapi_conflict_event_global_${each}.csv`,
      }));
      return json({ success: true, result: { resources } });
    }
    const year = /_(\d{4})\.csv$/.exec(url.pathname)?.[1];
    if (!year) return undefined;
    const codes = new Set([...TROUBLED, ...QUIET].map(({ iso }) => countryByCode(String(iso))?.alpha3 ?? ""));
    const rows = [...codes, "XKX"].flatMap((code) => hapiRows(code, nowMs, ""));
    return text(`\uFEFF${csv(rows.filter((row) => row.reference_period_start.startsWith(year)))}`, "text/csv");
  },
};
