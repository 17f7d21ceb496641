import { parseUtc } from "../../base/time.js";
import { clashes } from "../../sandbox/conflict.js";
import { near } from "../../sandbox/hotspots.js";
import { json, pick, type Sample } from "../../sandbox/sample.js";

export const sample: Sample = {
  hosts: ["acleddata.com"],
  answer({ url, nowMs }) {
    if (url.pathname === "/oauth/token")
      return json({ token_type: "Bearer", expires_in: 86400, access_token: "sample-acled-token" });
    const [fromMs = nowMs, untilMs = nowMs] = (url.searchParams.get("event_date") ?? "").split("|").map(parseUtc);
    const iso = url.searchParams.get("iso");
    const types = (url.searchParams.get("event_type") ?? "").split("|");
    const isUnrest = types.includes("Protests");
    const data = clashes(fromMs, Math.min(untilMs, nowMs))
      .filter(({ place }) => !iso || place.iso === Number(iso))
      .map(({ id, date, place, deaths }) => ({
        event_id_cnty: `SAMPLE${isUnrest ? "U" : ""}${id}`,
        event_date: date,
        event_type: pick(types, id),
        actor1: isUnrest ? "Sample Protesters" : "Sample Armed Group",
        actor2: "Sample Force",
        iso: place.iso,
        country: place.country,
        admin1: place.province,
        location: place.town,
        latitude: String(near(place, id).latitude),
        longitude: String(near(place, id).longitude),
        geo_precision: 1,
        source: "Sample Daily",
        fatalities: isUnrest ? 0 : deaths,
      }));
    return json({ status: 200, success: true, data, next_cursor: null, data_query_restrictions: { countries: [] } });
  },
};
