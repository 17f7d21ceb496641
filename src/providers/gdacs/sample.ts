import { DAY_MS, isoSecond, parseUtc } from "../../base/time.js";
import { type Happening, happening, happenings, oval, positionAt, STEP_MS } from "../../sandbox/disasters.js";
import { quakesFor } from "../../sandbox/earthquakes.js";
import { json, type Sample, type SampleRequest } from "../../sandbox/sample.js";

const time = (ms: number): string => isoSecond(ms).slice(0, -1);

const KINDS = {
  TC: ["Tropical Cyclone", 148.16, "km/h", "Tropical Storm (maximum wind speed of 148 km/h)"],
  FL: ["Flood", 0, "", "Magnitude 0 "],
  VO: ["Eruption", 0, "", ""],
  DR: ["Drought", 240_000, "km2", "Medium impact for agricultural drought in 240000 km2"],
} as const;

function centroid(coordinates: number[], properties: object): object {
  return {
    type: "Feature",
    geometry: { type: "Point", coordinates },
    properties: { Class: "Point_Centroid", url: { report: "https://www.gdacs.org/report.aspx" }, ...properties },
  };
}

function earthquakes(request: SampleRequest, sinceMs: number): object[] {
  const url = new URL(`?starttime=${isoSecond(sinceMs)}&minmagnitude=4.5&limit=1000`, request.url);
  return quakesFor({ ...request, url }).map(({ id, timeMs, place, latitude, longitude, depthKm, magnitude }) =>
    centroid([longitude, latitude], {
      eventtype: "EQ",
      eventid: Number(id.replace(/\D/g, "")),
      episodeid: 1,
      country: place,
      alertlevel: "Green",
      fromdate: time(timeMs),
      todate: time(timeMs),
      datemodified: time(timeMs),
      severitydata: {
        severity: magnitude,
        severityunit: "M",
        severitytext: `Magnitude ${magnitude}M, Depth:${depthKm}km`,
      },
    }),
  );
}

function listed(one: Happening & { latestMs: number }): object {
  const [label, severity, severityunit, severitytext] = KINDS[one.type];
  return centroid(positionAt(one, one.latestMs), {
    eventtype: one.type,
    eventid: one.id,
    episodeid: (one.latestMs - one.startMs) / STEP_MS + 1,
    eventname: one.type === "TC" ? `${one.name.toUpperCase()}-${time(one.startMs).slice(2, 4)}` : "",
    name: `${label} in ${one.country} (sample)`,
    iso3: one.iso3,
    alertlevel: one.level,
    episodealertlevel: one.level,
    fromdate: time(one.startMs),
    todate: time(one.latestMs),
    datemodified: time(one.latestMs),
    severitydata: { severity, severityunit, severitytext },
  });
}

function shapes(one: Happening, episode: number): object[] {
  const polygondate = time(one.startMs + (episode - 1) * STEP_MS);
  const polygon = (Class: string, polygonlabel: string, ring: number[][]): object => ({
    type: "Feature",
    geometry: { type: "Polygon", coordinates: [ring] },
    properties: { Class, polygonlabel, polygondate },
  });
  if (one.type === "DR") return [polygon("Poly_area", "Affected Area", oval(one.at, 3, 2))];
  if (one.type !== "TC") return [polygon("Poly_Affected", "Affected area", oval(one.at, 0.8))];
  const track = Array.from({ length: one.days }, (_, day) => {
    const atMs = one.startMs + day * DAY_MS;
    const label = time(atMs).replace(/^\d+-(\d\d)-(\d\d)T(.{5}).*/, "$2/$1 $3 UTC");
    return polygon(`Point_Polygon_Point_${day}`, label, oval(positionAt(one, atMs), 0.03));
  });
  return [
    ...track,
    polygon("Poly_Green", "60 km/h", oval(one.at, 1.5 * one.days, 2.5)),
    polygon("Poly_Orange", "90 km/h", oval(one.at, one.days, 1.5)),
    polygon("Poly_Red", "120 km/h", oval(one.at, 2, 0.6)),
  ];
}

function search(request: SampleRequest): object[] {
  const query = request.url.searchParams;
  const sinceMs = parseUtc(query.get("fromDate") ?? "") ?? request.nowMs;
  const type = query.get("eventlist");
  const found =
    type === "EQ"
      ? earthquakes(request, sinceMs)
      : happenings(sinceMs, request.nowMs)
          .filter((one) => one.type === type)
          .map(listed);
  const [size, page] = [Number(query.get("pagesize")), Number(query.get("pagenumber"))];
  return found.slice((page - 1) * size, page * size);
}

export const sample: Sample = {
  hosts: ["www.gdacs.org"],
  answer(request) {
    const { pathname, searchParams: query } = request.url;
    const features = pathname.endsWith("/getgeometry")
      ? shapes(happening(Number(query.get("eventid"))), Number(query.get("episodeid")))
      : search(request);
    return features.length === 0 ? { status: 204, body: "" } : json({ type: "FeatureCollection", features });
  },
};
