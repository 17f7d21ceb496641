import { DAY_MS, floorTo, isoDate } from "../../base/time.js";
import { chokepoints } from "../../reference/chokepoints.js";
import { json, noise, type Sample } from "../../sandbox/sample.js";

const DAYS_KEPT = 70;
const DAYS_LATE = 4;
/** The latest week's traffic as a ratio of normal, so that a demo shows every status. */
const TRAFFIC_RATIOS: Readonly<Record<string, number>> = { "bab-el-mandeb": 0.4, suez: 0.65, "good-hope": 1.45 };

export const sample: Sample = {
  hosts: ["services9.arcgis.com"],
  answer({ url, nowMs }) {
    const dates = Array.from({ length: DAYS_KEPT }, (_, daysAgo) => {
      const date = isoDate(floorTo(nowMs, DAY_MS) - (DAYS_LATE + daysAgo) * DAY_MS);
      return { date, parts: date.split("-").map(Number) };
    });
    const rows = chokepoints.flatMap(({ id, portwatchId }, rank) =>
      dates.map(({ date, parts: [year, month, day] }, daysAgo) => {
        const usual = (rank < 12 ? 40 : 6) * (1 + 2 * noise(id)) * (0.85 + 0.3 * noise(id, date));
        const ships = Math.round(usual * (daysAgo < 7 ? (TRAFFIC_RATIOS[id] ?? 1) : 1));
        return { attributes: { portid: portwatchId, year, month, day, n_total: ships } };
      }),
    );
    const from = Number(url.searchParams.get("resultOffset"));
    const to = from + Number(url.searchParams.get("resultRecordCount"));
    return json({ features: rows.slice(from, to), ...(to < rows.length && { exceededTransferLimit: true }) });
  },
};
