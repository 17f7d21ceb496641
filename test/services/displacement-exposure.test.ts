import { beforeAll, expect, test } from "vitest";
import { estimateExposure, shareInside } from "../../src/datasets/exposure.js";
import { populationMap } from "../../src/geo/geodata.js";
import { landWithin } from "../../src/geo/land.js";
import { sourceOf, startApi } from "../support/api.js";

const EXPOSURE = "displacement/get-population-exposure";

let map;
beforeAll(async () => {
  map = await populationMap();
}, 60_000);

const estimate = (latitude, longitude, radiusKm, populations = {}) =>
  estimateExposure(map, new Map(Object.entries(populations)), { latitude, longitude }, radiusKm);
const landKm2 = (latitude, longitude, radiusKm) =>
  [...landWithin(map.land, { latitude, longitude }, radiusKm).values()].reduce((sum, km2) => sum + km2, 0);

test("Moscow has over 10 million, the open ocean nobody, and 0,0 is a place", async () => {
  const { ok } = await startApi();
  const at = async (lat, lon) => (await ok(EXPOSURE, { mode: "exposure", lat, lon })).exposure;
  const moscow = await at(55.76, 37.62);
  expect(moscow).toMatchObject({ nearest_country: "RUS", exposure_radius_km: 50, settlements_only: false });
  expect(moscow.exposed_population).toBeGreaterThan(10e6);
  expect(moscow.density_per_km2).toBe(Math.round(moscow.exposed_population / (Math.PI * 50 ** 2)));
  expect(await at(0, -140)).toMatchObject({ exposed_population: 0, density_per_km2: 0 });
  expect(await at(0, 0)).toMatchObject({ exposed_population: 0, nearest_country: "GHA" });
});

// The first five are from Nature's 2011 analysis with CIESIN, and the last from the 2010 US census, for msnbc.com.
test.each([
  ["Karachi nuclear plant", 24.847, 66.788, 30, 8.2e6],
  ["Kuosheng", 25.203, 121.663, 30, 5.5e6],
  ["Chin Shan", 25.286, 121.586, 30, 4.7e6],
  ["Fukushima Daiichi", 37.421, 141.033, 30, 172e3],
  ["Indian Point", 41.27, -73.952, 75, 17.3e6],
  ["Davis-Besse", 41.597, -83.086, 16.09, 18_635],
])("round %s it is within the stated error of the published figure", (_, latitude, longitude, radiusKm, published) => {
  const ratio =
    Number(estimate(latitude, longitude, radiusKm, { US: 309e6, JP: 128e6, PK: 199e6 }).exposedPopulation) / published;
  expect(ratio).toBeGreaterThan(0.7);
  expect(ratio).toBeLessThan(1.56);
});

test("a circle round a whole island holds its population, even one smaller than its settlements' sum", () => {
  expect(Number(estimate(-19, 46.7, 800, { MG: 30e6 }).exposedPopulation) / 30e6).toBeCloseTo(1, 1);
  expect(estimate(65, -18.5, 300, { IS: 1000 }).exposedPopulation).toBe(1000n);
});

test.each([
  ["the Sahara", 23, 10, 200],
  ["the Sahara, closely", 23, 10, 0.5],
  ["Chukotka, across 180 degrees", 67.5, 180, 40],
  ["the South Pole", -90, 0, 100],
  ["beside the South Pole", -89.5, 30, 200],
])("a circle in %s is all land", (_, latitude, longitude, radiusKm) => {
  expect(landKm2(latitude, longitude, radiusKm) / (Math.PI * radiusKm ** 2)).toBeCloseTo(1, 2);
});

test("land belongs to its ISO 3166 country", () => {
  const ownerAt = (latitude, longitude) => map.owners[[...landWithin(map.land, { latitude, longitude }, 1).keys()][0]];
  const places = [
    [45.2, 34.1],
    [4, -53],
    [9.5, 46],
    [42.6, 20.9],
    [30, -7],
    [43, 12],
  ];
  expect(places.map((place) => ownerAt(...place))).toEqual(["UA", "GF", "SO", "XK", "MA", "IT"]);
  expect(landKm2(90, 0, 300)).toBe(0);
});

test("a circle takes its share of a settlement's disc", () => {
  expect([shareInside(1, 5, 4), shareInside(2, 1, 0), shareInside(1, 5, 6)]).toEqual([1, 0.25, 0]);
  // Two unit circles through each other's centres: 2/3 − √3/2π.
  expect(shareInside(1, 1, 1)).toBeCloseTo(0.391, 3);
  expect(estimate(55.752, 37.616, 1).exposedPopulation).toBeLessThan(50_000n);
});

test("without the World Bank a circle has its settlements, flagged, and there is no list", async () => {
  const { ok, upstream } = await startApi();
  upstream.fail("worldbank");
  const reply = await ok(EXPOSURE, { mode: "exposure", lat: 55.76, lon: 37.62 });
  expect(reply.exposure).toMatchObject({
    settlements_only: true,
    exposed_population: reply.exposure.settlement_population,
  });
  expect(reply.exposure.exposed_population).toBeGreaterThan(10e6);
  expect([sourceOf(reply, "world-bank").state, sourceOf(reply, "geonames").attribution]).toEqual([
    "UNAVAILABLE",
    expect.stringContaining("CC BY 4.0"),
  ]);
  expect(await ok(EXPOSURE)).toMatchObject({ success: false, countries: [] });
});

test("the list has every inhabited country and no group, and marks those that the World Bank lacks", async () => {
  const { countries } = await (await startApi()).ok(EXPOSURE);
  const byCode = Object.fromEntries(countries.map((country) => [country.code, country]));
  expect(countries.length).toBeGreaterThan(240);
  expect(countries.filter(({ density_per_km2 }) => density_per_km2 === undefined)).toEqual([]);
  // The sample has 340 million people on 9.15 million km².
  expect(byCode.USA).toMatchObject({ population: 340e6, density_per_km2: 37, year: 2025, settlements_only: false });
  expect([byCode.TWN.settlements_only, byCode.WLD, byCode.BVT]).toEqual([true, undefined, undefined]);
});

test.each(["mode=exposure&lat=1", "mode=exposure&lat=0&lon=181", "mode=exposure&lat=0&lon=0&radius=-1"])(
  "%s is refused",
  async (fields) => {
    expect((await (await startApi()).call(EXPOSURE, fields)).status).toBe(400);
  },
);
