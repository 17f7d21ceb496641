import type * as CountryCoder from "@rapideditor/country-coder";
import { lazy, loadPackage } from "../base/lazy.js";
import { type Country, countryByCode } from "../reference/countries.js";
import { INTERIOR_POINTS } from "../reference/interior-points.js";
import { cachedBetweenBorders } from "./border-grid.js";
import { type Point, pointAt } from "./geometry.js";
import { hasLandNear, isNearLand } from "./land-mask.js";
import { ALPHA2_BY_AREA_ID, recognisedAlpha2 } from "./recognised-territory.js";

/** country-coder's polygons are cut at the 180th meridian and the pole, and hold no point lying on the cut. */
const INSET_DEGREES = 1e-4;
/** country-coder ranks North America as a sub-region, but M49 has it only as a grouping of three others. */
const NORTH_AMERICA_M49 = "003";
/** Countries that span sub-regions, and that M49 does not file where their largest land mass lies. */
const REGION_BY_ALPHA2: Readonly<Record<string, string>> = { RU: "Eastern Europe", UM: "Micronesia" };

/** The grid takes time and 2 MB to make, which a few lookups do not repay. */
const LOOKUPS_BEFORE_GRID = 5000;
let lookups = 0;

const countryCoder = lazy(() => loadPackage<typeof CountryCoder>("@rapideditor/country-coder"));

const pointsByAlpha2 = lazy(() => {
  const entries = INTERIOR_POINTS.matchAll(/([A-Z]{2}):(\S+),(\S+)/g);
  return new Map(
    Array.from(entries, ([, alpha2, latitude, longitude]) => [
      alpha2,
      Object.freeze({ latitude: Number(latitude), longitude: Number(longitude) }),
    ]),
  );
});

/** The ISO 3166-1 country or territory at a point on land or in coastal waters; undefined on the open ocean. */
export function countryAt(point: Point): Country | undefined {
  // country-coder's outlines take in whole seas between islands, so they cannot rule out the ocean.
  if (!pointAt(point.latitude, point.longitude) || !isNearLand(point)) return undefined;
  const country = (++lookups > LOOKUPS_BEFORE_GRID ? mappedCountryByGrid() : mappedCountryAt)(point);
  if (!country) return undefined;
  const alpha2 = recognisedAlpha2(country.alpha2, point);
  return alpha2 === country.alpha2 ? country : countryByCode(alpha2);
}

function mappedCountryAt(point: Point): Country | undefined {
  // Smallest first, which puts Greenland before Denmark.
  for (const { id, iso1A2 } of areasAt(point)) {
    const country = countryByCode(ALPHA2_BY_AREA_ID.get(id) ?? iso1A2 ?? "");
    if (country) return country;
  }
  return undefined;
}

const mappedCountryByGrid = lazy(() => {
  const rings = countryCoder().borders.features.flatMap(({ geometry }) => {
    if (geometry?.type === "MultiPolygon") return geometry.coordinates.flat();
    return geometry?.type === "Polygon" ? geometry.coordinates : [];
  });
  return cachedBetweenBorders(rings, mappedCountryAt);
});

/** The alpha-2 codes of the countries that reach into bounds which do not cross 180 degrees. */
export function countriesWithin(bounds: { south: number; north: number; west: number; east: number }): string[] {
  const { south, north, west, east } = bounds;
  if (!hasLandNear({ latitude: north, longitude: west }, { latitude: south, longitude: east })) return [];
  const coder = countryCoder();
  const outlined = coder
    .featuresContaining([inset(west, 180), inset(south, 90), inset(east, 180), inset(north, 90)])
    .filter(({ geometry }) => geometry)
    .flatMap(({ properties: { id } }) => {
      const areas = coder.featuresContaining(id).map(({ properties }) => properties);
      return areas
        .flatMap((area) => countryByCode(ALPHA2_BY_AREA_ID.get(area.id) ?? area.iso1A2 ?? "") ?? [])
        .slice(0, 1);
    });
  // The outlines show who controls an area, so sample points add the country that it is recognised as part of.
  const recognised = [south, (south + north) / 2, north].flatMap((latitude) =>
    [west, (west + east) / 2, east].flatMap((longitude) => countryAt({ latitude, longitude }) ?? []),
  );
  return [...outlined, ...recognised].map(({ alpha2 }) => alpha2);
}

/** A point well inside the country's main land mass. */
export function representativePoint(alpha2: string): Point | undefined {
  return pointsByAlpha2().get(countryByCode(alpha2)?.alpha2);
}

/** The name of the country's UN M49 sub-region. Antarctica has none. */
export function regionOf(alpha2: string): string | undefined {
  const country = countryByCode(alpha2);
  const point = representativePoint(alpha2);
  if (!country || !point) return undefined;
  return (
    REGION_BY_ALPHA2[country.alpha2] ??
    areasAt(point).find(({ level, m49 }) => level === "subregion" && m49 !== NORTH_AMERICA_M49)?.nameEn
  );
}

function areasAt(point: Point): CountryCoder.RegionFeature["properties"][] {
  return countryCoder()
    .featuresContaining([inset(point.longitude, 180), inset(point.latitude, 90)])
    .map((area) => area.properties);
}

function inset(degrees: number, limit: number): number {
  return Math.sign(degrees) * Math.min(Math.abs(degrees), limit - INSET_DEGREES);
}
