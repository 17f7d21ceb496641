import { LRUCache } from "lru-cache";
import { type Event, Event_LocationPrecision } from "../../gen/worldmon/events/v1/event_pb.js";
import { invalid } from "../base/errors.js";
import { type Box, type BoxRequest, edgesOf } from "../geo/box.js";
import { circleOf, DEFAULT_RADIUS_KM } from "../geo/circle.js";
import { countryBoxes, countryRegion, countryShape } from "../geo/country-region.js";
import { boxAt, boxesOfParts, cover, overlaps } from "../geo/cover.js";
import { parseGeoJson, readGeoJson } from "../geo/geojson.js";
import type { Point } from "../geo/geometry.js";
import { boxRegion, geometryRegion, pointRegion, type Region } from "../geo/region.js";
import { prepareShape, type Shape } from "../geo/shape.js";
import { type Place, resolvePlace } from "./places/index.js";

export interface AreaRequest extends BoxRequest {
  place?: string | undefined;
  geometry?: string | undefined;
}

/** The fields that say where an event is. */
export type EventPlace = Pick<Event, "location" | "locationPrecision" | "countries" | "nationwide" | "geometry">;

export interface Area {
  /** Every event that matches by its position has `eventBounds` that touch one of these. None crosses 180 degrees. */
  readonly boxes: readonly Box[];
  /** Set when the area is a country. Events that list it match too, with or without bounds, so look those up as well. */
  readonly country?: string | undefined;
  /** What `place` was taken to mean. */
  readonly place?: Place | undefined;
  /** Set when the area is a circle. */
  readonly centre?: Point | undefined;
  /** Set when the area is a box. */
  readonly box?: Box | undefined;
  readonly radiusKm: number;
  /**
   * From the point, line or shape to the event's nearest part, or undefined when the event is not in the area.
   * Pass `geometry` for an event that has one and was read without it.
   */
  distanceKm(event: EventPlace, geometry?: string): number | undefined;
}

const shapesByText = new LRUCache<string, Shape[]>({
  maxSize: 1_000_000,
  sizeCalculation: (_, text) => text.length,
  memoMethod: (text) => readGeoJson(text).map(prepareShape),
});

/** The one area that a request gives, or undefined for none. Anything unclear is a 400 that names the cause. */
export async function areaOf(request: AreaRequest): Promise<Area | undefined> {
  const { radiusKm, place: name, geometry } = request;
  const [box, circle] = [edgesOf(request), circleOf(request)];
  const given = Object.entries({ "a box": box, "lat and lon": circle, place: name, geometry }).filter(([, is]) => is);
  if (given.length > 1) throw invalid(`Give one area, not ${given.map(([field]) => field).join(" as well as ")}.`);
  if (circle) return { ...around(pointRegion(circle.centre), circle.radiusKm), centre: circle.centre };
  if (geometry) {
    const geometries = parseGeoJson(geometry);
    if (radiusKm !== undefined) return around(geometryRegion(geometries), radiusKm);
    return joined(
      geometries.map((part) => around(geometryRegion([part]), part.type === "MultiPolygon" ? 0 : DEFAULT_RADIUS_KM)),
    );
  }
  if (name) {
    const place = await resolvePlace(name);
    const country = place.type === "country" ? place.country : undefined;
    const centre = country || place.boxes || place.geometry ? undefined : place.location;
    return { ...around(regionOf(place), radiusKm ?? place.radiusKm ?? 0, country), place, centre };
  }
  if (radiusKm !== undefined) throw invalid("radius_km needs lat and lon, place or geometry.");
  return box && { ...around(boxRegion([box]), 0), box };
}

/** Boxes that hold the event, for the store. None crosses 180 degrees. Empty when only `countries` can match it. */
export function eventBounds(event: EventPlace): Box[] {
  if (event.nationwide) return cover(event.countries.flatMap(countryBoxes));
  if (event.geometry) return cover(readGeoJson(event.geometry).map(prepareShape).flatMap(boxesOfParts));
  const point = positionOf(event);
  return point ? [boxAt(point)] : [];
}

function positionOf({ location, locationPrecision }: EventPlace): Point | undefined {
  return locationPrecision === Event_LocationPrecision.COUNTRY ? undefined : location;
}

function regionOf({ type, country, location, geometry, boxes }: Place): Region {
  if (type === "country" && country) return countryRegion(country);
  if (boxes) return boxRegion(boxes);
  return geometry ? geometryRegion([geometry]) : pointRegion(location);
}

function around(region: Region, radiusKm: number, country?: string): Area {
  const boxes = cover(region.boxes, radiusKm);
  // A watchlist or a page meets the same countries again and again.
  const kmByCountry = new Map<string, number>();

  function kmToCountry(alpha2: string): number {
    // Neighbours' outlines touch, but Egypt's outage is not in Sudan.
    if (country && radiusKm === 0) return Number.POSITIVE_INFINITY;
    const isNear = countryBoxes(alpha2).some((own) => boxes.some((box) => overlaps(own, box)));
    if (!isNear) return Number.POSITIVE_INFINITY;
    const km = kmByCountry.get(alpha2) ?? region.distanceKm(countryShape(alpha2), radiusKm);
    kmByCountry.set(alpha2, km);
    return km;
  }

  function kmTo(event: EventPlace, geometry: string): number {
    if (country && event.countries.includes(country)) return 0;
    if (event.nationwide) return Math.min(...event.countries.map(kmToCountry));
    if (geometry) return Math.min(...shapesByText.memo(geometry).map((shape) => region.distanceKm(shape, radiusKm)));
    const point = positionOf(event);
    return point ? region.distanceKm(point, radiusKm) : Number.POSITIVE_INFINITY;
  }

  return {
    boxes,
    country,
    radiusKm,
    distanceKm(event, geometry = event.geometry) {
      const km = kmTo(event, geometry);
      return km <= radiusKm ? km : undefined;
    },
  };
}

function joined(areas: readonly Area[]): Area {
  return {
    boxes: cover(areas.flatMap(({ boxes }) => boxes)),
    radiusKm: Math.max(...areas.map(({ radiusKm }) => radiusKm)),
    distanceKm(event, geometry) {
      const distances = areas.flatMap((area) => area.distanceKm(event, geometry) ?? []);
      return distances.length > 0 ? Math.min(...distances) : undefined;
    },
  };
}
