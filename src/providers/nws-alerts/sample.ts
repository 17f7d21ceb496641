import { DAY_MS, floorTo, HOUR_MS, isoSecond } from "../../base/time.js";
import { isSpell, json, type Sample } from "../../sandbox/sample.js";

const HOST = "https://api.weather.gov";

/** Each zone's name and middle. */
const ZONES: Readonly<Record<string, readonly [name: string, longitude: number, latitude: number]>> = {
  FLZ074: ["Sample Miami", -80.3, 25.8],
  FLZ072: ["Sample Broward", -80.3, 26.2],
  ILZ104: ["Sample Chicago", -87.7, 41.9],
  GMZ335: ["Sample Galveston Bay", -94.8, 29.5],
  GUZ001: ["Sample Guam", 144.8, 13.4],
  ASZ001: ["Sample Tutuila", -170.7, -14.3],
  OKC109: ["Sample Oklahoma City", -97.5, 35.5],
};

const HAZARDS = [
  { event: "Flood Watch", code: "KMFL.FA.A", severity: "Severe", zones: ["FLZ074", "FLZ072"] },
  { event: "Wind Advisory", code: "KLOT.WI.Y", severity: "Moderate", zones: ["ILZ104"] },
  { event: "Small Craft Advisory", code: "KHGX.SC.Y", severity: "Minor", zones: ["GMZ335"] },
  { event: "High Surf Advisory", code: "PGUM.SU.Y", severity: "Minor", zones: ["GUZ001"] },
  { event: "Flood Watch", code: "NSTU.FA.A", severity: "Severe", zones: ["ASZ001"] },
];
const TORNADO = { event: "Tornado Warning", code: "KOUN.TO.W", severity: "Extreme", zones: ["OKC109"] };

function squareOf(zone: string): object {
  const [, x = 0, y = 0] = ZONES[zone] ?? [];
  const corners = [-1, 1, 1, -1, -1].map((side, index) => [
    x + side / 5,
    y + (index === 2 || index === 3 ? 0.2 : -0.2),
  ]);
  return { type: "Polygon", coordinates: [corners] };
}

/** A hazard lasts a day, and has one message a zone, which is renewed every three hours. */
function featuresOf(hazard: typeof TORNADO, nowMs: number): object[] {
  const { event, code, severity, zones } = hazard;
  const [dayMs, sentMs] = [floorTo(nowMs, DAY_MS), floorTo(nowMs, 3 * HOUR_MS)];
  const number = String(((dayMs / DAY_MS) % 999) + 1).padStart(4, "0");
  const isNew = sentMs === dayMs;
  return zones.map((zone) => {
    const idAt = (ms: number): string => `urn:oid:sample.${zone}.${ms}`;
    return {
      type: "Feature",
      geometry: hazard === TORNADO ? squareOf(zone) : null,
      properties: {
        "@id": `${HOST}/alerts/${idAt(sentMs)}`,
        id: idAt(sentMs),
        areaDesc: ZONES[zone]?.[0],
        geocode: { UGC: [zone] },
        affectedZones: [`${HOST}/zones/${zone[2] === "C" ? "county" : "forecast"}/${zone}`],
        references: isNew ? [] : [{ identifier: idAt(dayMs), sent: isoSecond(dayMs) }],
        sent: isoSecond(sentMs),
        onset: isoSecond(sentMs),
        expires: isoSecond(sentMs + 4 * HOUR_MS),
        ends: isoSecond(dayMs + DAY_MS),
        status: "Actual",
        messageType: isNew ? "Alert" : "Update",
        category: "Met",
        severity,
        event,
        senderName: "NWS Sample Office",
        headline: `Sample ${event}`,
        description: "An invented alert.",
        instruction: null,
        parameters: { VTEC: [`/O.${isNew ? "NEW" : "CON"}.${code}.${number}.000000T0000Z-000000T0000Z/`] },
      },
    };
  });
}

export const sample: Sample = {
  hosts: ["api.weather.gov"],
  answer({ url, nowMs }) {
    if (url.pathname === "/alerts/active") {
      const hazards = isSpell("tornado", nowMs) ? [...HAZARDS, TORNADO] : HAZARDS;
      return json({ type: "FeatureCollection", features: hazards.flatMap((hazard) => featuresOf(hazard, nowMs)) });
    }
    const id = url.pathname.slice(-6);
    return id in ZONES ? json({ type: "Feature", geometry: squareOf(id), properties: { id } }) : undefined;
  },
};
