// Every place in the gazetteer, from the reference tables.

import { representativePoint } from "../../geo/borders.js";
import type { Box } from "../../geo/box.js";
import { DEFAULT_RADIUS_KM } from "../../geo/circle.js";
import { overlaps } from "../../geo/cover.js";
import { allCities } from "../../geo/geodata.js";
import { faaAirports, hubsOutsideUs } from "../../reference/airports.js";
import { chokepoints } from "../../reference/chokepoints.js";
import { allCountries, namesOfCountry } from "../../reference/countries.js";
import {
  AIRPORT_SHORT_NAMES,
  CHOKEPOINT_ALIASES,
  CITY_NAMES,
  COUNTRY_ALIASES,
  US_STATES,
} from "../../reference/place-names.js";
import { allSeas } from "../../reference/seas.js";
import { THEATERS, type Theater } from "../../reference/theaters.js";
import type { Entry } from "./place.js";

/** Countries, seas, chokepoints and theaters. */
export function regionEntries(): Entry[] {
  return [...countryEntries(), ...seaEntries(), ...chokepointEntries(), ...THEATERS.map(theaterEntry)];
}

function countryEntries(): Entry[] {
  return allCountries().flatMap((country): Entry[] => {
    const { alpha2, alpha3, name } = country;
    const location = representativePoint(alpha2);
    if (!location) return [];
    const names = [...namesOfCountry(country), ...(COUNTRY_ALIASES[alpha2] ?? [])];
    return [
      {
        place: { id: `country:${alpha2}`, name, type: "country", country: alpha2, location },
        names,
        codes: [alpha2, alpha3],
      },
    ];
  });
}

function seaEntries(): Entry[] {
  return allSeas().map(({ id, name, otherNames, location, outline }) => ({
    place: { id: `sea:${id}`, name, type: "sea", location, geometry: outline },
    names: [name, ...otherNames],
  }));
}

function chokepointEntries(): Entry[] {
  return chokepoints.map(({ id, name, location, radiusKm }) => {
    const strait = name.includes("Strait") && name.replace(/^Strait of | Strait$/, "");
    const forms = strait ? [`${strait} Strait`, `Strait of ${strait}`, `Straits of ${strait}`] : [];
    return {
      place: { id: `chokepoint:${id}`, name, type: "chokepoint", location, radiusKm },
      names: [name, ...forms, ...(CHOKEPOINT_ALIASES[id] ?? [])],
    };
  });
}

function theaterEntry(theater: Theater, index: number): Entry {
  const boxesOf = ({ areas }: Theater): Box[] =>
    areas.map(([south, west, north, east]) => ({ south, west, north, east }));
  // Where theaters overlap, the earlier one has the point.
  const boxes = THEATERS.slice(0, index)
    .flatMap(boxesOf)
    .reduce((rest, taken) => rest.flatMap((box) => without(box, taken)), boxesOf(theater));
  const size = ({ south, north, west, east }: Box): number => (north - south) * (east - west);
  const { south, north, west, east } = boxes.reduce((a, b) => (size(b) > size(a) ? b : a));
  const location = { latitude: (south + north) / 2, longitude: (west + east) / 2 };
  const { id, name } = theater;
  return { place: { id: `theater:${id}`, name, type: "theater", location, boxes }, names: [name, id] };
}

function without(box: Box, taken: Box): Box[] {
  if (!overlaps(box, taken)) return [box];
  const band = { ...box, south: Math.max(box.south, taken.south), north: Math.min(box.north, taken.north) };
  return [
    { ...box, north: band.south },
    { ...box, south: band.north },
    { ...band, east: taken.west },
    { ...band, west: taken.east },
  ].filter(({ south, north, west, east }) => south < north && west < east);
}

/** Largest first. */
export async function cityEntries(): Promise<Entry[]> {
  const namesByCity = new Map(
    CITY_NAMES.trim()
      .split("\n")
      .map((line) => ({ country: line.slice(0, 2), names: line.slice(3).split("; ") }))
      .map(({ country, names }) => [`${country} ${names[0]}`, names]),
  );
  return (await allCities()).map(({ id, name, country, provinceCode = "", population, latitude, longitude }) => ({
    place: {
      id: `city:${id}`,
      name,
      type: "city",
      country,
      province: country === "US" ? US_STATES[provinceCode] : undefined,
      population,
      location: { latitude, longitude },
      radiusKm: DEFAULT_RADIUS_KM,
    },
    names: namesByCity.get(`${country} ${name}`) ?? [name],
  }));
}

export function airportEntries(): Entry[] {
  const airports = new Map([...hubsOutsideUs(), ...faaAirports()].map((each) => [each.icao || each.code, each]));
  return Array.from(airports, ([id, { code, icao, name, country, location }]) => ({
    place: { id: `airport:${id}`, name, type: "airport", country, location, radiusKm: DEFAULT_RADIUS_KM },
    names: [name, ...AIRPORT_SHORT_NAMES.filter((short) => name.includes(short))],
    codes: icao ? [code, icao] : [code],
  }));
}
