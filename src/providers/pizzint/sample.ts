import { round } from "../../base/numbers.js";
import { DAY_MS, floorTo, HOUR_MS, parseCompactTime } from "../../base/time.js";
import { json, noise, type Sample } from "../../sandbox/sample.js";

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

export const sample: Sample = {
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
