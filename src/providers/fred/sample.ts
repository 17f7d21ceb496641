import { FRED_SERIES } from "../../reference/fred-series.js";
import { sampleSeries } from "../../sandbox/economic-series.js";
import { isUnknownId, json, type Sample, text } from "../../sandbox/sample.js";

export const sample: Sample = {
  hosts: ["fred.stlouisfed.org", "api.stlouisfed.org"],
  answer({ url, nowMs }) {
    const id = url.searchParams.get("series_id") ?? url.searchParams.get("id") ?? "";
    if (url.pathname.endsWith(".csv")) {
      if (isUnknownId(id)) return text("<html><body>Not found</body></html>", "text/html", 404);
      const rows = sampleSeries(id, nowMs).map(({ date, value = "" }) => `${date},${value}\n`);
      return text(`observation_date,${id}\n${rows.join("")}`, "application/csv");
    }
    if (isUnknownId(id))
      return json({ error_code: 400, error_message: "Bad Request.  The series does not exist." }, 400);
    if (url.pathname.endsWith("/observations")) {
      return json({
        units: "lin",
        observations: sampleSeries(id, nowMs).map(({ date, value = "." }) => ({ date, value })),
      });
    }
    const { title = `Sample series ${id}`, units = "Index", frequency = "monthly" } = FRED_SERIES.get(id) ?? {};
    return json({ seriess: [{ id, title, units, frequency_short: frequency.charAt(0).toUpperCase() }] });
  },
};
