import { expect, test } from "vitest";
import { Event_LocationPrecision } from "../../gen/worldmon/events/v1/event_pb.js";
import { areaOf, eventBounds } from "../../src/datasets/area.js";
import { inBox } from "../../src/geo/box.js";
import { allCountries } from "../../src/reference/countries.js";

const KM_PER_DEGREE = 111.195;
const at = (latitude, longitude, more = {}) => ({
  location: { latitude, longitude },
  countries: [],
  geometry: "",
  ...more,
});
const nationwide = (...countries) => ({ nationwide: true, countries, geometry: "" });
const shape = (type, coordinates) => ({ geometry: JSON.stringify({ type, coordinates }) });
const feature = (type, coordinates) => ({ type: "Feature", properties: null, geometry: { type, coordinates } });
const ring = (text) => text.split(" ").map((pair) => pair.split(",").map(Number));

test("a point reaches 50 km unless told otherwise, and no fields are no area", async () => {
  const area = await areaOf({ lat: 0, lon: 0, place: "", geometry: "" });
  expect(area.distanceKm(at(0.4, 0))).toBeCloseTo(0.4 * KM_PER_DEGREE, 2);
  expect(area.distanceKm(at(0.5, 0))).toBeUndefined();
  expect((await areaOf({ lat: 0, lon: 180, radiusKm: 0 })).distanceKm(at(0, -180))).toBe(0);
  expect(await areaOf({ place: "", geometry: "" })).toBeUndefined();
});

test("a file as a GIS saves it widens its points, but not its polygons", async () => {
  const features = [feature("Point", [20, 0, 310]), feature("Polygon", [ring("0,0 1,0 1,1 0,1 0,0")])];
  const crs = { type: "name", properties: { name: "urn:ogc:def:crs:OGC:1.3:CRS84" } };
  const text = JSON.stringify({ type: "FeatureCollection", crs, features }, null, 2).replaceAll("\n", "\r\n");
  const area = await areaOf({ geometry: `\uFEFF${text}` });
  const distances = [at(0.1, 20), at(0.5, 0.5), at(-0.1, 0.5)].map((event) => area.distanceKm(event));
  expect(distances).toEqual([expect.closeTo(11.12, 2), 0, undefined]);
});

test("a long lane has tight boxes, and many sites have few", async () => {
  const { boxes } = await areaOf({ ...shape("LineString", ring("140,35 -122,37")), radiusKm: 50 });
  const isIndexed = (latitude, longitude) => boxes.some((box) => inBox(box, { latitude, longitude }));
  // The great circle crosses 180 degrees near 47.6 north.
  expect([isIndexed(47.6, 180), isIndexed(47.6, -180), isIndexed(37, 180)]).toEqual([true, true, false]);
  const sites = Array.from({ length: 5000 }, (_, index) => [((index * 37) % 360) - 180, (index % 161) - 80]);
  const many = await areaOf(shape("MultiPoint", sites));
  expect(many.boxes.length).toBeLessThanOrEqual(48);
  expect(
    sites.filter(([longitude, latitude]) => !many.boxes.some((box) => inBox(box, { latitude, longitude }))),
  ).toEqual([]);
});

test("a country matches by its land and by its code, but not a neighbour's nationwide event", async () => {
  const sudan = await areaOf({ place: "Sudan" });
  const vague = at(15, 30, { countries: ["SD"], locationPrecision: Event_LocationPrecision.COUNTRY });
  const events = [
    at(15.5, 32.5),
    at(20, 38, { countries: ["SD"] }),
    vague,
    nationwide("SD"),
    nationwide("EG"),
    at(30, 31),
  ];
  expect(events.map((event) => sudan.distanceKm(event))).toEqual([0, 0, 0, 0, undefined, undefined]);
  expect((await areaOf({ place: "Sudan", radiusKm: 10 })).distanceKm(nationwide("EG"))).toBe(0);
  expect([eventBounds(vague), (await areaOf({ lat: 15, lon: 30 })).distanceKm(vague)]).toEqual([[], undefined]);
});

test("a nationwide event is as far away as its border", async () => {
  // Egypt's southern border is the 22nd parallel.
  const area = await areaOf({ lat: 21, lon: 28, radiusKm: 200 });
  expect(area.distanceKm(nationwide("FR", "EG"))).toBeCloseTo(KM_PER_DEGREE, -0.5);
  expect([area.distanceKm(nationwide("FR")), area.distanceKm(nationwide("ZZ"))]).toEqual([undefined, undefined]);
});

test.each([
  ["Simferopol", 44.95, 34.1, "UA", "RU"],
  ["Laayoune", 27.15, -13.2, "EH", "MA"],
  ["Katzrin", 32.99, 35.69, "SY", "IL"],
  ["Tiberias", 32.79, 35.52, "IL", "SY"],
  ["Agadir", 30.43, -9.55, "MA", "EH"],
  ["Edgeøya", 77.75, 22.5, "SJ", "NO"],
  ["Chukotka", 67, -177, "RU", "US"],
  ["the South Pole", -90, 0, "AQ", "CL"],
])("%s is in its recognised country alone", async (_, lat, lon, own, other) => {
  const area = await areaOf({ lat, lon, radiusKm: 1 });
  expect([area.distanceKm(nationwide(own)), area.distanceKm(nationwide(other))]).toEqual([0, undefined]);
  expect(eventBounds(nationwide(own)).some((box) => inBox(box, at(lat, lon).location))).toBe(true);
});

test("every territory has bounds, however small", async () => {
  expect(allCountries().filter(({ alpha2 }) => eventBounds(nationwide(alpha2)).length === 0)).toEqual([]);
  expect((await areaOf({ place: "Nice" })).distanceKm(nationwide("MC"))).toBeLessThan(15);
});

test("a theater leaves out what an earlier one has", async () => {
  const [africa, riyadh] = [await areaOf({ place: "Africa" }), at(24.7, 46.7)];
  expect([africa.distanceKm(at(6.5, 3.4)), africa.distanceKm(riyadh)]).toEqual([0, undefined]);
  expect((await areaOf({ place: "Middle East" })).distanceKm(riyadh)).toBe(0);
});

test.each([
  [{ lat: 1, lon: 1, place: "Paris" }, "Give one area"],
  [{ lat: 1 }, "missing: lon"],
  [{ lat: 121, lon: 25 }, "swapped"],
  [{ radiusKm: 5 }, "radius_km needs"],
  [{ swLat: 0, swLon: 0, neLat: 1, neLon: 1, radiusKm: 5 }, "radius_km needs"],
  [{ lat: 1, lon: 1, radiusKm: 50_000 }, "kilometres"],
  [{ lat: 1, lon: 1, radiusKm: Number.NaN }, "radius_km must"],
  [{ geometry: "{" }, "not valid JSON"],
  [{ geometry: "POINT (1 2)" }, "WKT"],
  [{ geometry: "[1,2]" }, 'with a "type"'],
  [{ geometry: '{"type":"FeatureCollection","features":[]}' }, "empty"],
  [{ geometry: '{"type":"Feature","geometry":null}' }, "no geometry"],
  [{ geometry: '{"type":"Point","crs":{"properties":{"name":"EPSG:3857"}},"coordinates":[1,2]}' }, "EPSG:3857"],
  [{ geometry: `${'{"type":"Feature","geometry":'.repeat(20)}1${"}".repeat(20)}` }, "deep"],
  [{ geometry: " ".repeat(1_000_001) }, "limit is 1000000"],
  [shape("Circle", [1, 2]), '"Circle"'],
  [shape("Point", [25, 121]), "swapped"],
  [shape("Point", [190, 10]), "out of range"],
  [shape("Point", [500_000, 4_000_000]), "metres"],
  [shape("Point", ["1", "2"]), "must be numbers"],
  [shape("LineString", ring("0,0")), "fewer than 2"],
  [shape("LineString", ring("10,20 -170,-20")), "antipodal"],
  [shape("Polygon", ring("0,0 1,0 1,1 0,0")), "[[[longitude, latitude]]]"],
  [shape("Polygon", [ring("0,0 1,0 1,1 0,1")]), "open ring"],
  [shape("Polygon", [ring("-180,60 180,60 180,80 -180,80 -180,60")]), "give a box"],
  [shape("MultiPoint", Array(10_001).fill([0, 0])), "limit is 10000"],
])("bad area %# is a 400 that names the cause", async (request, cause) => {
  await expect(areaOf(request)).rejects.toMatchObject({
    code: "invalid_argument",
    message: expect.stringContaining(cause),
  });
});
