import { expect, test } from "vitest";
import { allPlaces } from "../../src/datasets/places/gazetteer.js";
import { resolvePlace, searchPlaces } from "../../src/datasets/places/index.js";
import { contains, prepareShape } from "../../src/geo/shape.js";
import { AIRPORT_SHORT_NAMES, CITY_NAMES } from "../../src/reference/place-names.js";
import { allSeas } from "../../src/reference/seas.js";

test.each([
  [["Sudan", " SUDAN ", "sd", "country:sd"], { id: "country:SD" }],
  [["Georgia"], { id: "country:GE" }],
  [["Ivory Coast", "cote d’ivoire"], { id: "country:CI" }],
  [["Strait of Hormuz", "Hormuz", "straits of hormuz"], { id: "chokepoint:hormuz", radiusKm: 150 }],
  [["Black Sea", "the black sea"], { id: "sea:black-sea" }],
  [["Sao Paulo", "SÃO PAULO", "Sa\u0303o Paulo"], { name: "São Paulo", country: "BR", radiusKm: 50 }],
  [["Kyiv", "Kiev", "Kiev, Ukraine"], { name: "Kyiv" }],
  [["Paris", "Paris France", "Paris, FR"], { type: "city", country: "FR" }],
  [["Paris, Texas", "Paris TX", "Paris, TX, USA"], { province: "Texas" }],
  [["Tripoli, Libya"], { type: "city", country: "LY" }],
  [["Seoul, Korea, South"], { name: "Seoul" }],
  [["Lodz"], { name: "Łódź" }],
  [["Zurich", "Zuerich"], { name: "Zürich" }],
  [["Washington", "Washington, DC"], { province: "District of Columbia" }],
  [["LHR", "egll", "Heathrow", "London Heathrow Airport"], { id: "airport:EGLL" }],
  [["FRA airport", "Frankfurt airport"], { id: "airport:EDDF" }],
])("%j", async (names, place) => {
  for (const name of names) expect(await resolvePlace(name), name).toMatchObject(place);
});

test.each([
  ["Tripoli", /ambiguous.*Tripoli, Libya \(city:\d+\); Tripoli, Lebanon \(city:\d+\)/],
  ["Springfield", /ambiguous.*Springfield, Illinois, United States \(city:\d+\)/],
  ["Congo", /ambiguous.*country:CD.*country:CG/],
  ["FRA", /ambiguous.*country:FR.*airport:EDDF/],
  ["Sudn", /not known.*Sudan \(country:SD\)/],
  ["Paris, Germany", /not known.*Paris, France/],
  ["Montana", /is a state.*Montana, Bulgaria/],
  [" ", /not known/],
  ["constructor", /not known/],
  ["x".repeat(201), /at most 200/],
])("refusal %#", async (name, message) => {
  await expect(resolvePlace(name)).rejects.toMatchObject({
    code: "invalid_argument",
    message: expect.stringMatching(message),
  });
});

test("a search gives whole names first, then words that start so", async () => {
  const ids = async (query) => (await searchPlaces(query)).map(({ id }) => id);
  expect((await ids("sudan")).slice(0, 2)).toEqual(["country:SD", "country:SS"]);
  expect(await ids("horm")).toContain("chokepoint:hormuz");
  expect(await ids("oman")).not.toContain("country:RO");
});

test("ids are unique, and every other name has its place", async () => {
  const { entries, byId } = await allPlaces();
  expect(byId.size).toBe(entries.length);
  const names = new Set(entries.flatMap((entry) => entry.names));
  const others = CITY_NAMES.trim()
    .split("\n")
    .flatMap((line) => line.slice(3).split("; "));
  expect([...others, ...AIRPORT_SHORT_NAMES].filter((name) => !names.has(name))).toEqual([]);
});

test("each sea holds its own middle", () => {
  expect(allSeas().filter(({ outline, location }) => !contains(prepareShape(outline), location))).toEqual([]);
});

test.each([
  ["off Odesa", 46.3, 31, ["black-sea"]],
  ["off Hodeidah", 14.8, 42.7, ["red-sea"]],
  ["off Ras Tanura", 26.7, 50.3, ["persian-gulf"]],
  ["off Fujairah", 25.2, 56.6, ["gulf-of-oman"]],
  ["Scarborough Shoal", 15.15, 117.77, ["south-china-sea"]],
  ["off Venice", 45.3, 12.6, ["mediterranean-sea", "adriatic-sea"]],
  ["on 180 degrees", 58, 180, ["bering-sea"]],
  ["Ankara", 39.9, 32.85, []],
])("the seas at a point %s", (_, latitude, longitude, ids) => {
  const seas = allSeas().filter(({ outline }) => contains(prepareShape(outline), { latitude, longitude }));
  expect(seas.map(({ id }) => id)).toEqual(ids);
});
