import fc from "fast-check";
import { expect, test } from "vitest";
import { countryAt, regionOf, representativePoint } from "../../src/geo/borders.js";
import { allCountries } from "../../src/reference/countries.js";

test.each([
  ["Dubai", 25.2, 55.27, "AE"],
  ["Moscow", 55.76, 37.62, "RU"],
  ["Simferopol", 44.95, 34.1, "UA"],
  ["Sevastopol", 44.6, 33.52, "UA"],
  ["Taman", 45.21, 36.72, "RU"],
  ["Nuuk", 64.18, -51.72, "GL"],
  ["San Juan", 18.46, -66.11, "PR"],
  ["Tenerife", 28.27, -16.6, "ES"],
  ["Ascension", -7.93, -14.41, "SH"],
  ["Pristina", 42.66, 21.17, "XK"],
  ["Enewetak Atoll", 11.34, 162.33, "MH"],
  ["Røst", 67.52, 12.1, "NO"],
  ["Kyrenia", 35.34, 33.32, "CY"],
  ["Laayoune", 27.15, -13.2, "EH"],
  ["Tarfaya", 27.94, -12.92, "MA"],
  ["the Golan Heights", 32.99, 35.69, "SY"],
  ["Tiberias", 32.79, 35.53, "IL"],
  ["the Mount of Olives", 31.778, 35.245, "PS"],
  ["West Jerusalem", 31.777, 35.205, "IL"],
  ["Chukotka on the 180th meridian", 67, 180, "RU"],
  ["Taveuni on the 180th meridian", -16.8, -180, "FJ"],
  ["the South Pole", -90, 0, "AQ"],
  ["the Pacific", 0, -140, undefined],
  ["the Gulf of Guinea", 0, 0, undefined],
  ["the Philippine Sea", 20, 135, undefined],
  ["the Bering Sea", 57, -175, undefined],
  ["the Southern Ocean", -62, 0, undefined],
  ["a latitude out of range", -91, 0, undefined],
  ["a missing coordinate", Number.NaN, 0, undefined],
])("the country at %s", (_, latitude, longitude, alpha2) => {
  expect(countryAt({ latitude, longitude })?.alpha2).toBe(alpha2);
});

test("inland Asia has no gaps", () => {
  const degrees = (min: number, max: number) =>
    fc.integer({ min: min * 100, max: max * 100 }).map((hundredths) => hundredths / 100);
  const property = fc.property(degrees(30, 65), degrees(60, 115), (latitude, longitude) => {
    expect(countryAt({ latitude, longitude })).toBeDefined();
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("every country's representative point lies in that country", () => {
  for (const country of allCountries()) {
    const point = representativePoint(country.alpha2);
    expect(point && countryAt(point), country.name).toBe(country);
  }
});

test.each([
  ["US", 30, 49, -120, -75],
  ["FR", 43, 50, -1, 7],
  ["NO", 58, 70, 5, 30],
])("the point for %s is on its mainland", (alpha2, south, north, west, east) => {
  expect(representativePoint(alpha2)).toEqual({
    latitude: expect.toSatisfy((latitude: number) => latitude > south && latitude < north),
    longitude: expect.toSatisfy((longitude: number) => longitude > west && longitude < east),
  });
});

test.each(
  Object.entries({
    RU: "Eastern Europe",
    US: "Northern America",
    MX: "Latin America and the Caribbean",
    FR: "Western Europe",
    IR: "Southern Asia",
    CY: "Western Asia",
    NG: "Sub-Saharan Africa",
    KZ: "Central Asia",
  }),
)("%s is in %s", (alpha2, region) => {
  expect(regionOf(alpha2)).toBe(region);
});

test("only Antarctica has no sub-region", () => {
  expect(allCountries().flatMap(({ alpha2 }) => (regionOf(alpha2) ? [] : [alpha2]))).toEqual(["AQ"]);
});

test("an unknown code has no point and no region", () => {
  expect(representativePoint("EU")).toBeUndefined();
  expect(regionOf("constructor")).toBeUndefined();
});
