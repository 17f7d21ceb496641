import { api } from "./api.js";
import { amount, countryName, day, when, words } from "./format.js";
import { type Layer, pagedLayer, type Question } from "./layer.js";

const DISC = "M2 12a10 10 0 1 0 20 0a10 10 0 1 0-20 0";
const MINUTE_MS = 60_000;
// A colour carries no caveat, so a score that rests on little gets none.
const LEAST_SHADED_COVERAGE = 0.5;

const hasNoAsOf = ({ asOf }: Question): boolean => asOf === undefined;

/** A past range is shaded by the scores at its end. */
const forRisk = ({ asOf, range, isLive }: Question): { as_of?: number } =>
  isLive || (asOf ?? range.end) > Date.now() ? {} : { as_of: asOf ?? range.end };

const earthquakes = pagedLayer(api.seismology.listEarthquakes, {
  id: "earthquakes",
  name: "Earthquakes",
  about: "Magnitude 2.5 and above",
  mark: DISC,
  canShow: hasNoAsOf,
  everyMs: MINUTE_MS / 2,
  request: ({ range, box }) => ({ ...range, ...box, min_magnitude: 2.5 }),
  records: (reply) => reply.earthquakes,
  item: ({ magnitude, place, location, depth_km, occurred_at, source_url }) => ({
    title: `M ${magnitude?.toFixed(1)}${place && ` · ${place}`}`,
    location,
    size: 0.3 * 1.45 ** ((magnitude ?? 2.5) - 2.5),
    facts: { When: when(occurred_at), Depth: amount(depth_km, "km", 1) },
    link: source_url,
  }),
});

const fires = pagedLayer(api.wildfire.listFireDetections, {
  id: "fires",
  name: "Hot spots",
  about: "Satellite detections of high confidence",
  mark: "M12 1c1 5 8 8 8 14a8 8 0 0 1-16 0c0-3 2-5 3-7 1 1 1 2 2 3 2-3 1-7 3-10z",
  canShow: hasNoAsOf,
  everyMs: 2 * MINUTE_MS,
  request: ({ range, box }) => ({ ...range, ...box, min_confidence: "HIGH" as const }),
  records: (reply) => reply.fire_detections,
  item: ({ country, location, frp, satellite, detected_at }) => ({
    title: `Hot spot${country && ` in ${countryName(country)}`}`,
    location,
    size: 0.3 + Math.min(Math.sqrt(frp ?? 0) / 80, 0.25),
    facts: { When: when(detected_at), Power: amount(frp, "MW", 1), Satellite: satellite },
  }),
});

const conflict = pagedLayer(api.conflict.listArmedEvents, {
  id: "conflict",
  name: "Conflict",
  about: "Reported armed events",
  mark: "M12 1l11 11-11 11L1 12z",
  canShow: hasNoAsOf,
  everyMs: MINUTE_MS,
  request: ({ range, box }) => ({ ...range, ...box }),
  records: (reply) => reply.events,
  item: (event) => ({
    title: event.title || event.event_type,
    location: event.location,
    size: 0.45,
    facts: {
      When: event.date_only ? day(event.occurred_at) : when(event.occurred_at),
      Actors: event.actors.join(", "),
      Fatalities: amount(event.fatalities),
      Confidence: words(event.confidence),
      "Placed by": words(event.precision),
      "Reported by": event.source,
    },
    link: event.source_url,
  }),
});

const flights = pagedLayer(api.military.listMilitaryFlights, {
  id: "flights",
  name: "Military flights",
  about: "Aircraft that are broadcasting now",
  mark: "M12 1l2 3v5l9 6v2l-9-3v5l3 2v2l-5-1-5 1v-2l3-2v-5l-9 3v-2l9-6V4z",
  canShow: ({ isLive }) => isLive,
  everyMs: MINUTE_MS / 2,
  request: ({ box }) => ({ ...box }),
  records: (reply) => reply.flights,
  item: (flight) => ({
    title: [flight.callsign || flight.hex_code, flight.aircraft_model].filter(Boolean).join(" · "),
    location: flight.location,
    size: 0.6,
    heading: flight.heading,
    facts: {
      Position: when(flight.position_at),
      Operator: words(flight.operator, "MILITARY_OPERATOR_")?.toUpperCase(),
      Role: words(flight.aircraft_type, "MILITARY_AIRCRAFT_TYPE_"),
      Altitude: amount(flight.altitude, "ft"),
      Speed: amount(flight.speed, "kt"),
      Note: flight.note,
    },
  }),
});

const outages = pagedLayer(api.infrastructure.listInternetOutages, {
  id: "outages",
  name: "Internet outages",
  about: "By country, sized by severity",
  mark: "M15 1L3 14h7l-2 9 13-14h-8z",
  canShow: hasNoAsOf,
  everyMs: MINUTE_MS,
  request: ({ range, box }) => ({ ...range, ...box }),
  records: (reply) => reply.outages,
  item: ({ title, location, severity, detected_at, ended_at, description, link }) => ({
    title,
    location,
    size: severity === "TOTAL" ? 1.1 : severity === "MAJOR" ? 0.9 : 0.7,
    facts: {
      Severity: words(severity),
      Began: when(detected_at),
      Ended: when(ended_at) ?? "ongoing",
      Detail: description,
    },
    link,
  }),
});

const warnings = pagedLayer(api.maritime.listNavigationalWarnings, {
  id: "warnings",
  name: "Warnings at sea",
  about: "Navigational warnings now in force",
  mark: "M12 2l11 19H1z",
  canShow: ({ isLive }) => isLive,
  everyMs: 5 * MINUTE_MS,
  request: ({ box }) => ({ ...box }),
  records: (reply) => reply.warnings,
  item: ({ title, location, issued_at, expires_at, text }) => ({
    title,
    location,
    size: 0.55,
    facts: { Issued: when(issued_at), Expires: when(expires_at), Text: text },
  }),
});

const risk: Layer = {
  id: "risk",
  name: "Country risk",
  about: "Instability from 0 to 100, for every country",
  mark: "M2 2h20v20H2z",
  canShow: () => true,
  everyMs: 5 * MINUTE_MS,
  formats: ["csv", "ndjson"],
  urlOf: (question) => (options) => api.intelligence.getRiskScores.url(forRisk(question), options),
  async load(question, signal) {
    const { cii_scores, sources } = await api.intelligence.getRiskScores(forRisk(question), { signal });
    const items = cii_scores.map(({ region, country_name, combined_score, coverage }) => ({
      id: region,
      title: `${Math.round(combined_score)} · ${country_name}`,
      shade: { country: region, score: coverage < LEAST_SHADED_COVERAGE ? undefined : combined_score },
      facts: {},
    }));
    return { items, sources, isWhole: true, version: "" };
  },
};

export const LAYERS: readonly Layer[] = [flights, fires, risk];

/** In place of events, on a server that records none. */
export const LAYERS_WITHOUT_HISTORY: readonly Layer[] = [earthquakes, conflict, outages, warnings];
