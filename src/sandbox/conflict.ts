import { DAY_MS, floorTo, HOUR_MS, isoDate, parseUtc, yearOf } from "../base/time.js";
import { countryByCode } from "../reference/countries.js";
import { type Hotspot, near, QUIET, TROUBLED } from "./hotspots.js";
import { json, noise, pick, type Sample, text } from "./sample.js";

interface Clash {
  id: number;
  date: string;
  place: Hotspot;
  deaths: number;
}

const CLASHES_A_DAY = 6;

/** The clashes of the days from `fromMs` to `untilMs`, both included. */
function clashes(fromMs: number, untilMs: number): Clash[] {
  const days = Math.max(Math.floor((untilMs - fromMs) / DAY_MS) + 1, 0);
  return Array.from({ length: days * CLASHES_A_DAY }, (_, index) => {
    const id = (fromMs / DAY_MS) * CLASHES_A_DAY + index;
    const date = isoDate(Math.floor(id / CLASHES_A_DAY) * DAY_MS);
    return { id, date, place: pick(TROUBLED, "clash", id), deaths: Math.floor(noise("deaths", id) ** 3 * 30) };
  });
}

function csv(rows: readonly object[]): string {
  return `${[Object.keys(rows[0] ?? {}), ...rows.map(Object.values)].map((cells) => cells.join()).join("\r\n")}\r\n`;
}

export const acled: Sample = {
  hosts: ["acleddata.com"],
  answer({ url, nowMs }) {
    if (url.pathname === "/oauth/token")
      return json({ token_type: "Bearer", expires_in: 86400, access_token: "sample-acled-token" });
    const [fromMs = nowMs, untilMs = nowMs] = (url.searchParams.get("event_date") ?? "").split("|").map(parseUtc);
    const iso = url.searchParams.get("iso");
    const data = clashes(fromMs, Math.min(untilMs, nowMs))
      .filter(({ place }) => !iso || place.iso === Number(iso))
      .map(({ id, date, place, deaths }) => ({
        event_id_cnty: `SAMPLE${id}`,
        event_date: date,
        event_type: pick(["Battles", "Explosions/Remote violence", "Violence against civilians"], id),
        actor1: "Sample Armed Group",
        actor2: "Sample Force",
        iso: place.iso,
        country: place.country,
        admin1: place.province,
        location: place.town,
        latitude: String(near(place, id).latitude),
        longitude: String(near(place, id).longitude),
        geo_precision: 1,
        source: "Sample Daily",
        fatalities: deaths,
      }));
    return json({ status: 200, success: true, data, next_cursor: null, data_query_restrictions: { countries: [] } });
  },
};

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

export const ucdp: Sample = {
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

export const hdxHapi: Sample = {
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

const IRAN = [...TROUBLED, ...QUIET].filter(({ fips }) => fips === "IR");
const HEADLINES = [
  ["speech-5", "Sample report: a ministry calls talks &quot;useful&quot;"],
  ["explode-1", "Sample report: an explosion was heard"],
  ["rally-2", "Sample report: a crowd gathered in a square"],
] as const;

export const liveuamap: Sample = {
  hosts: ["a.liveuamap.com"],
  answer({ nowMs }) {
    const venues = Array.from({ length: 24 }, (_, back) => {
      const id = floorTo(nowMs, HOUR_MS) / HOUR_MS - back;
      const place = pick(IRAN, "venue", id);
      const [svimg, name] = pick(HEADLINES, id);
      const { latitude, longitude } = near(place, id);
      const link = `https://example.com/sample-map/${id}`;
      return {
        id,
        name,
        svimg,
        link,
        lat: String(latitude),
        lng: String(longitude),
        location: place.town,
        timestamp: id * 3600,
      };
    });
    return json({ success: true, venues });
  },
};
