// Weather alerts, disasters and travel advice, in their real numbers.
import { round } from "../../src/base/numbers.js";
import { DAY_MS, floorTo, HOUR_MS, isoSecond } from "../../src/base/time.js";
import { allCountries } from "../../src/reference/countries.js";
import { drift } from "../../src/sandbox/drift.js";
import { json, noise, pick, type SampleReply, type SampleRequest } from "../../src/sandbox/sample.js";
import { answerFromSamples } from "../../test/support/samples.js";
import { moved, type Row } from "./growth.js";

/** The most that the Weather Service is known to list, in 2 MB. */
const ALERTS = 530;
const ZONES = 4000;
const FLOODS_AND_DROUGHTS = 20;
const COPY_IDS = 1_000_000;

function ring([x = 0, y = 0]: number[], degrees: number, corners: number, decimals = 4): object {
  const points = Array.from({ length: corners }, (_, corner) => {
    const [angle, reach] = [
      (2 * Math.PI * corner) / corners,
      degrees * (0.8 + 0.2 * drift(String(x), (corner * 500) / corners)),
    ];
    return [round(x + reach * Math.cos(angle), decimals), round(y + reach * Math.sin(angle), decimals)];
  });
  return { type: "Polygon", coordinates: [[...points, points[0]]] };
}

const middleOf = (zone: number): number[] => [-120 + (zone % 100) * 0.45, 30 + Math.floor(zone / 100) * 0.45];
const zoneId = (zone: number): string =>
  `${["TX", "OK", "KS", "NE", "IA"][Math.floor(zone / 900)]}Z${100 + (zone % 900)}`;

/** By estimate, one in ten is a storm's polygon that lasts an hour. The rest name zones, and last half a day. */
function alert(slot: number, nowMs: number): object {
  const isStorm = slot % 10 === 0;
  const lastsMs = isStorm ? HOUR_MS : 12 * HOUR_MS;
  const shiftMs = floorTo(noise(slot) * lastsMs, 1000);
  const [startMs = 0, sentMs = 0] = [lastsMs, lastsMs / 3].map((ms) => floorTo(nowMs - shiftMs, ms) + shiftMs);
  const first = Math.floor(noise(slot, startMs) * (ZONES - 12));
  const zones = Array.from({ length: isStorm ? 1 : 1 + (slot % 12) }, (_, index) => zoneId(first + index));
  const office = `K${[...slot.toString(26).padStart(3, "0")].map((digit) => (Number.parseInt(digit, 26) + 10).toString(36)).join("")}`;
  const code = `${office.toUpperCase()}.${isStorm ? "SV.W" : "WI.Y"}.${1000 + (Math.floor(startMs / lastsMs) % 9000)}`;
  const idAt = (ms: number): string => `urn:oid:2.49.0.1.840.0.sample${slot}.${ms}.001.1`;
  const isNew = sentMs === startMs;
  const properties = {
    "@id": `https://api.weather.gov/alerts/${idAt(sentMs)}`,
    id: idAt(sentMs),
    areaDesc: zones.map((zone) => `Sample County ${zone}`).join("; "),
    geocode: { UGC: zones },
    affectedZones: zones.map((zone) => `https://api.weather.gov/zones/forecast/${zone}`),
    references: isNew ? [] : [{ identifier: idAt(startMs), sent: isoSecond(startMs) }],
    sent: isoSecond(sentMs),
    onset: isoSecond(sentMs),
    expires: isoSecond(startMs + lastsMs),
    ends: isoSecond(startMs + lastsMs),
    status: "Actual",
    messageType: isNew ? "Alert" : "Update",
    category: "Met",
    severity: isStorm ? "Severe" : "Moderate",
    event: isStorm ? "Severe Thunderstorm Warning" : "Wind Advisory",
    senderName: "NWS Sample Office",
    headline: "An invented alert",
    description: "An invented alert. ".repeat(50),
    instruction: null,
    parameters: { VTEC: [`/O.${isNew ? "NEW" : "CON"}.${code}.000000T0000Z-000000T0000Z/`] },
    padding: "x".repeat(1500),
  };
  // A storm's polygon is cut back at each update.
  const geometry = isStorm ? ring(middleOf(first), 0.3 - (0.2 * (sentMs - startMs)) / lastsMs, 7, 2) : null;
  return { type: "Feature", geometry, properties };
}

function weather({ url, nowMs }: SampleRequest): SampleReply {
  if (url.pathname === "/alerts/active")
    return json({ features: Array.from({ length: ALERTS }, (_, slot) => alert(slot, nowMs)) });
  const zone = Array.from({ length: ZONES }, (_, index) => zoneId(index)).indexOf(url.pathname.slice(-6));
  return json({ geometry: ring(middleOf(zone), 0.25, 200) });
}

/** A real day had 93 current events besides fires. A flood's shape is up to 1 MB. */
function disasters(request: SampleRequest): SampleReply {
  const url = new URL(request.url);
  const id = Number(url.searchParams.get("eventid"));
  if (id) url.searchParams.set("eventid", String(id % COPY_IDS));
  const sample = answerFromSamples({ ...request, url });
  if (sample.status !== 200) return sample;
  const { features } = JSON.parse(String(sample.body)) as { features: { geometry: Row; properties: Row }[] };
  if (id >= COPY_IDS) {
    const [corner = []] = (features[0]?.geometry.coordinates as number[][][] | undefined)?.[0] ?? [];
    return json({
      features: features.map((one) => ({ ...one, geometry: ring(corner, 1, id < 2 * COPY_IDS ? 45_000 : 3000) })),
    });
  }
  const copies = features
    .filter(({ properties }) => properties.eventtype === "FL" || properties.eventtype === "DR")
    .flatMap(({ geometry, properties }) =>
      Array.from({ length: FLOODS_AND_DROUGHTS - 1 }, (_, copy) => ({
        geometry: { ...geometry, coordinates: (geometry.coordinates as number[]).map((at) => moved(at, copy, at)) },
        properties: { ...properties, eventid: Number(properties.eventid) + (copy + 1) * COPY_IDS },
      })),
    );
  return json({ features: [...features, ...copies] });
}

/** By estimate, a third of the pages warn, and each is updated every ten days. */
function ukAdvice({ url, nowMs }: SampleRequest): SampleReply {
  const pages = allCountries().map(({ name, alpha3 }, index) => {
    const shiftMs = floorTo(noise(alpha3) * 10 * DAY_MS, 1000);
    const alert_status =
      index % 3 ? [] : [pick(["avoid_all_travel_to_parts", "avoid_all_travel_to_whole_country"], name)];
    return {
      public_updated_at: isoSecond(floorTo(nowMs - shiftMs, 10 * DAY_MS) + shiftMs),
      details: {
        country: { name, slug: alpha3.toLowerCase() },
        alert_status,
        change_description: "Invented. ".repeat(15),
      },
    };
  });
  const page = pages.find(({ details }) => url.pathname.endsWith(`/${details.country.slug}`));
  return json(page ? { ...page, padding: "x".repeat(25_000) } : { links: { children: pages } });
}

/** The register is 615 KB. By estimate, half of it warns. */
function usAdvice(request: SampleRequest): SampleReply {
  const sample = answerFromSamples(request);
  const items = String(sample.body)
    .split("<item>")
    .map((item, index) =>
      (index % 2 ? item.replaceAll("1: Exercise Normal Precautions", "2: Exercise Increased Caution") : item).replace(
        "</p>",
        `${" Invented advice.".repeat(125)}</p>`,
      ),
    );
  return { ...sample, body: items.join("<item>") };
}

export const HAZARD_HOSTS: Readonly<Record<string, (request: SampleRequest) => SampleReply>> = {
  "api.weather.gov": weather,
  "www.gdacs.org": disasters,
  "www.gov.uk": ukAdvice,
  "travel.state.gov": usAdvice,
};
