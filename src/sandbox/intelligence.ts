import { round } from "../base/numbers.js";
import { compactTime, DAY_MS, floorTo, HOUR_MS, isoSecond, parseCompactTime } from "../base/time.js";
import { countryByFips } from "../reference/countries.js";
import { QUIET } from "./hotspots.js";
import { json, noise, pick, type Sample, text } from "./sample.js";

const MAX_ARTICLES = 40;
const ANGLES = ["officials respond", "what is known so far", "markets take note", "residents describe the week"];

export const gdeltSearch: Sample = {
  hosts: ["api.gdeltproject.org"],
  answer({ url, nowMs }) {
    const query = url.searchParams.get("query") ?? "";
    const words = query.replace(/\(?\w+:\S+( OR)?|"/g, "").trim();
    if (words.length < 3) return text("Your query was too short or too long.\n", "text/html");
    if (/^[^(]* OR /.test(query)) return text("Queries containing OR'd terms must be surrounded by ().\n", "text/html");
    const publisher = countryByFips(/sourcecountry:(\w+)/.exec(query)?.[1] ?? "")?.name;
    const [afterMs = 0, beforeMs = nowMs] = ["startdatetime", "enddatetime"].map((name) =>
      parseCompactTime(url.searchParams.get(name) ?? ""),
    );
    // One article an hour.
    const articles = Array.from(
      { length: MAX_ARTICLES },
      (_, back) => floorTo(Math.min(beforeMs - 1, nowMs), HOUR_MS) - back * HOUR_MS,
    )
      .filter((seenMs) => seenMs > afterMs)
      .map((seenMs) => ({
        url: `https://example.com/sample-news/${encodeURIComponent(words)}/${compactTime(seenMs)}`,
        url_mobile: "",
        title: `Sample story on ${words} : ${pick(ANGLES, seenMs)} `,
        seendate: isoSecond(seenMs).replace(/[-:]/g, ""),
        socialimage: "",
        domain: "example.com",
        language: "English",
        sourcecountry: publisher ?? pick(QUIET, "publisher", seenMs).country,
      }));
    return json(articles.length > 0 ? { articles } : {});
  },
};

function dashboard(nowMs: number): object {
  const hourMs = floorTo(nowMs, HOUR_MS);
  const data = ["North", "South", "East", "West"].map((side, index) => {
    const usual = Math.round(60 + 110 * noise(side, hourMs));
    return {
      place_id: `sample-${index}`,
      name: `Sample Pizzeria ${side}`,
      address: `https://example.com/maps/place/!3d38.8${6 + index}!4d-77.0${5 + index}`,
      current_popularity: Math.round(usual / 2),
      percentage_of_usual: usual,
      is_spike: usual > 150,
      is_closed_now: false,
      recorded_at: new Date(hourMs).toISOString(),
      data_freshness: "fresh",
    };
  });
  const spikes = data.filter(({ is_spike }) => is_spike).length;
  const summary = { overall_index: 10 + 20 * spikes, defcon_level: 5 - spikes, active_spikes: spikes };
  return { success: true, data, ...summary, timestamp: new Date(hourMs).toISOString(), data_freshness: "fresh" };
}

export const pizzint: Sample = {
  hosts: ["www.pizzint.watch"],
  answer({ url, nowMs }) {
    if (url.pathname === "/api/dashboard-data") return json(dashboard(nowMs));
    const pairs = url.searchParams.get("pairs")?.split(",");
    const endMs = parseCompactTime(`${url.searchParams.get("dateEnd")}000000`);
    if (!pairs || endMs === undefined) return undefined;
    const series = (pair: string): object[] =>
      [2, 1, 0]
        .map((back) => endMs - back * DAY_MS)
        .map((t) => ({ t, v: round(0.2 + noise(pair) + 0.1 * noise(pair, t), 3) }));
    return json(Object.fromEntries(pairs.map((pair) => [pair, series(pair)])));
  },
};
