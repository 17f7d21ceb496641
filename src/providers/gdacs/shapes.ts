import { create } from "@bufbuild/protobuf";
import type { Geometry, Position } from "geojson";
import { z } from "zod";
import {
  type TrackPoint,
  TrackPointSchema,
  type WindArea,
  WindAreaSchema,
} from "../../../gen/worldmon/hazard/v1/cyclones_pb.js";
import { groupBy } from "../../base/maps.js";
import { DAY_MS, HOUR_MS, SECOND_MS, yearOf } from "../../base/time.js";
import { defineFeed } from "../../feeds/feed.js";
import { middleOf, polygonsGeometry } from "../../feeds/geometry.js";
import { maybeText, readRecords, utcTime } from "../../feeds/records.js";
import { toPosition } from "../../geo/geometry.js";
import { simplifyPolygons } from "../../geo/simplify.js";
import { MAX_AREA_POSITIONS } from "../../models/disasters.js";
import type { Endpoint } from "../../upstream/provider.js";
import { API_URL, type Episode, gdacs } from "./provider.js";

const endpoint: Endpoint = {
  id: "shapes",
  baseUrl: `${API_URL}/polygons/getgeometry`,
  timeoutMs: 30 * SECOND_MS,
  concurrency: 3,
};

const MAX_WIND_AREA_POSITIONS = 300;
/** Of a flood and of a drought. A flood's `Poly_Global` is far larger than what is affected. */
const AFFECTED_CLASSES = ["Poly_Affected", "Poly_area"];

export interface Shapes {
  /** GeoJSON text, or empty. */
  geometry: string;
  track: TrackPoint[];
  windAreas: WindArea[];
}

const Collection = z.object({ features: z.array(z.unknown()) });
const Feature = z.object({
  geometry: z.unknown(),
  properties: z.object({ Class: z.string(), polygonlabel: maybeText, polygondate: z.unknown().optional() }),
});

type Part = { point: TrackPoint } | { polygons: Position[][][]; windKmh: number | undefined };

function toPart({ geometry, properties }: z.infer<typeof Feature>): Part | undefined {
  const { Class, polygonlabel, polygondate } = properties;
  if (Class.startsWith("Point_Polygon_Point_")) {
    const advisoryMs = utcTime.parse(polygondate);
    const atMs = timeOfLabel(polygonlabel, advisoryMs);
    // A position is drawn as a small circle.
    const location = middleOf(polygonsGeometry.parse(geometry));
    return { point: create(TrackPointSchema, { validAt: BigInt(atMs), location, forecast: atMs > advisoryMs }) };
  }
  // Areas of the same classes that are labelled with a time hold the wind at that moment only.
  const speed = /^(\d+) km\/h$/.exec(polygonlabel)?.[1];
  if (!speed && !AFFECTED_CLASSES.includes(Class)) return undefined;
  return { polygons: polygonsGeometry.parse(geometry), windKmh: speed ? Number(speed) : undefined };
}

/** A label such as "28/01 06:00 UTC" has no year, so it takes the one that puts it nearest to the advisory. */
function timeOfLabel(label: string, advisoryMs: number): number {
  const [, day, month, hour, minute] = /^(\d\d)\/(\d\d) (\d\d):(\d\d)/.exec(label)?.map(Number) ?? [];
  if (month === undefined) throw new Error("a track position has no time");
  return [-1, 0, 1]
    .map((years) => Date.UTC(yearOf(advisoryMs) + years, month - 1, day, hour, minute))
    .reduce((a, b) => (Math.abs(a - advisoryMs) <= Math.abs(b - advisoryMs) ? a : b));
}

function toShapes(parts: readonly Part[]): Shapes {
  const track = parts
    .flatMap((part) => ("point" in part ? part.point : []))
    .sort((a, b) => Number(a.validAt - b.validAt));
  const drawn = parts.flatMap((part) => ("polygons" in part && part.polygons.length > 0 ? part : []));
  const areas = [...groupBy(drawn, ({ windKmh }) => windKmh ?? 0)]
    .sort(([a], [b]) => a - b)
    .map(([windKmh, own]) => {
      const polygons = own.flatMap((part) => part.polygons);
      return { windKmh, area: simplifyPolygons(polygons, windKmh ? MAX_WIND_AREA_POSITIONS : MAX_AREA_POSITIONS) };
    });
  const line = track.flatMap(({ location }) => (location ? [toPosition(location)] : []));
  const geometries: Geometry[] = areas.slice(0, 1).map(({ area }) => area);
  if (line.length > 1) geometries.push({ type: "LineString", coordinates: line });
  const whole = geometries.length > 1 ? { type: "GeometryCollection", geometries } : geometries[0];
  return {
    geometry: whole ? JSON.stringify(whole) : "",
    track,
    windAreas: areas
      .filter(({ windKmh }) => windKmh > 0)
      .map(({ windKmh, area }) => create(WindAreaSchema, { windKmh, geometry: JSON.stringify(area) })),
  };
}

export const gdacsShapes = defineFeed<Episode, Shapes>({
  id: "gdacs/shapes",
  provider: gdacs,
  // An update is a new episode, and so a new key.
  freshForMs: ({ type }) => (type === "TC" ? 6 * HOUR_MS : DAY_MS),
  keepForMs: 3 * DAY_MS,
  plausible: {
    read: [5, 500],
    figure: { name: "the number of track positions", within: [2, 100], of: ({ track }) => track.length },
  },
  probe: () => ({ type: "TC", eventId: 1001253, episodeId: 1 }),
  async load({ type, eventId, episodeId }, io) {
    const query = { eventtype: type, eventid: eventId, episodeid: episodeId };
    const features = await io.fetch({ endpoint, query }, async (reply) =>
      reply.status === 204 ? [] : (await reply.json(Collection)).features,
    );
    const parts = await readRecords(features, Feature, toPart);
    return { ...parts, value: toShapes(parts.value) };
  },
});
