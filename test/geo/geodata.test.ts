import { expect, test } from "vitest";
import { allCities, countryOutline } from "../../src/geo/geodata.js";
import { distanceKm, prepareShape } from "../../src/geo/shape.js";

test("cities are the capitals and those of 15,000 people or more", async () => {
  const cities = await allCities();
  expect(cities.find(({ name, country }) => name === "Houston" && country === "US")).toMatchObject({
    provinceCode: "TX",
    isCapital: false,
    latitude: expect.closeTo(29.76, 1),
    longitude: expect.closeTo(-95.36, 1),
  });
  expect(cities.find(({ name }) => name === "Vaduz")).toMatchObject({ country: "LI", isCapital: true });
  expect(cities.filter(({ isCapital, population = 0 }) => !isCapital && population < 15_000)).toEqual([]);
});

test.each([
  ["Pretoria", "ZA", -25.75, 28.19, true],
  ["Lesotho, which is a hole", "ZA", -29.6, 28.2, false],
  ["Crimea", "UA", 44.95, 34.1, true],
  ["French Guiana", "GF", 4, -53, true],
  ["Chukotka, east of 180 degrees", "RU", 67, -177, true],
  ["the South Pole", "AQ", -90, 0, true],
])("%s in the outline of %s", (_, alpha2, latitude, longitude, isInside) => {
  expect(distanceKm({ latitude, longitude }, prepareShape(countryOutline(alpha2))) === 0).toBe(isInside);
});

test("an unknown country has no outline", () => {
  expect(countryOutline("ZZ")).toBeUndefined();
});
