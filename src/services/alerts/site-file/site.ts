// From a row's cells to a site.

import { create } from "@bufbuild/protobuf";
import { type Site, SiteSchema } from "../../../../gen/worldmon/alerts/v1/watchlist_pb.js";
import { ApiError, invalid, quoted } from "../../../base/errors.js";
import { sum } from "../../../base/numbers.js";
import { areaOf } from "../../../datasets/area.js";
import { type Place, resolvePlace } from "../../../datasets/places/index.js";
import { countryAt } from "../../../geo/borders.js";
import { boxHolds, widenBox } from "../../../geo/box.js";
import { countryBoxes } from "../../../geo/country-region.js";
import { countryByCode, countryByName } from "../../../reference/countries.js";
import { US_STATES } from "../../../reference/place-names.js";
import type { Row } from "./columns.js";
import { readDegrees, readKilometres, splitPosition } from "./numbers.js";

/** As in a request, so that a site that was imported can be sent back in an update. */
const MAX_NAME_LENGTH = 256;
/** A platform at sea is still its country's. */
const OFFSHORE_KM = 400;
const TOTAL = /^(?:(?:grand )?totals?|sum|summe|gesamt):?$/i;

/** A row that is no site is a 400 that names the cause. */
export async function siteOf({ cells, radiusUnit, fault }: Row, decimalMark: string | undefined): Promise<Site> {
  if (fault) throw invalid(fault);
  const { name = "", place = "", position = "", geometry = "", state = "", country = "" } = cells;
  const pair = splitPosition(position || place);
  const [lat, lon] = cells.lat || cells.lon ? [cells.lat, cells.lon] : (pair ?? []);
  if (position && !lat && !lon)
    throw invalid(`${quoted(position)} is not a latitude and longitude, such as 24.8, 121.`);
  const numbers = {
    lat: readDegrees("lat", lat, "NS"),
    lon: readDegrees("lon", lon, "EW"),
    neLat: readDegrees("ne_lat", cells.neLat, "NS"),
    neLon: readDegrees("ne_lon", cells.neLon, "EW"),
    swLat: readDegrees("sw_lat", cells.swLat, "NS"),
    swLon: readDegrees("sw_lon", cells.swLon, "EW"),
  };
  const site = create(SiteSchema, {
    ...numbers,
    name,
    geometry,
    radiusKm: readKilometres(cells.radius, radiusUnit, decimalMark),
    country: (countryByCode(country) ?? countryByName(country))?.alpha2 ?? "",
  });
  // Beside coordinates, a city is only a description.
  if (geometry || Object.values(numbers).some((value) => value !== undefined)) site.name ||= pair ? "" : place;
  else if (place) site.place = await qualified(place, state, site.country);
  else throw invalid("It has no position. Give it lat and lon, a place or a geometry.");
  if ([...site.name].length > MAX_NAME_LENGTH) throw invalid(`Its name has over ${MAX_NAME_LENGTH} characters.`);
  if (/\p{Surrogate}/u.test(site.name)) throw invalid("Its name is not well-formed Unicode.");
  if (Math.max(Math.abs(site.neLat ?? 0), Math.abs(site.swLat ?? 0)) > 90)
    throw invalid("ne_lat and sw_lat must be from -90 to 90.");
  await areaOf(site);
  return site;
}

/** The name as it was written, with the row's state or country added where the name alone means somewhere else. */
async function qualified(name: string, state: string, country: string): Promise<string> {
  const province =
    (country || "US") === "US"
      ? Object.entries(US_STATES).find((names) => names.some((own) => own.toLowerCase() === state.toLowerCase()))?.[1]
      : undefined;
  if (!province && !country) return name;
  const fits = (place: Place): boolean =>
    !["city", "airport"].includes(place.type) ||
    (place.country === (country || "US") && (!province || !place.province || place.province === province));
  const alone = await resolvePlace(name).catch((error: unknown) => {
    if (!(error instanceof ApiError)) throw error;
  });
  return alone && fits(alone) ? name : `${name}, ${province ?? countryByCode(country)?.name}`;
}

/** A sheet's sums can be valid coordinates. The name alone does not show it, as a site may be called Total. */
export function isTotalOf(above: readonly Site[], { name, lat }: Site): boolean {
  if (lat === undefined || above.length < 2 || !TOTAL.test(name)) return false;
  return Math.abs(lat - sum(above.map((site) => site.lat ?? 0))) < 0.01;
}

/** What is doubtful about a site that could be read. */
export function doubtAbout({ lat, lon, country, radiusKm }: Site, { cells }: Row): string | undefined {
  if (lat === 0 && lon === 0) return "It is at 0, 0, in the Atlantic, which often stands for a missing position.";
  if (cells.country && !country) return `The country ${quoted(cells.country)} is not known, and was left out.`;
  if (cells.radius && radiusKm === undefined) return `Its radius is ${quoted(cells.radius)}, so the default applies.`;
  if (!country || lat === undefined || lon === undefined) return undefined;
  const isInside = (latitude: number, longitude: number): boolean =>
    countryAt({ latitude, longitude })?.alpha2 === country;
  if (isInside(lat, lon)) return undefined;
  const outside = `${lat}, ${lon} is not in ${countryByCode(country)?.name}`;
  if (isInside(lon, lat)) return `Latitude and longitude look swapped: ${outside}, but ${lon}, ${lat} is.`;
  const boxes = countryBoxes(country);
  const isFar = boxes.length > 0 && !boxes.some((box) => boxHolds(widenBox(box, OFFSHORE_KM), lat, lon));
  return isFar ? `${outside}, nor near it. Check the order and the signs.` : undefined;
}
