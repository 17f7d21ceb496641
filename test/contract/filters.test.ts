// Driven by the descriptors, so a new list is held to the same rules.
import { describe, expect, test } from "vitest";
import { Format } from "../../gen/worldmon/core/v1/options_pb.js";
import { listsOf } from "../../src/api/exports/lists.js";
import { ruleOf } from "../../src/api/fields.js";
import { countryByCode } from "../../src/reference/countries.js";
import { startApi } from "../support/api.js";
import { operations } from "./cases.js";

const COUNTRY_FIELD = /^(\w+_)?country(_code|_iso2)?$|^(countries|sourcecountry)$/;
/** Records whose country goes by another name. */
const COUNTRY_IN = {
  "displacement/get-displacement-summary": "code",
  "displacement/get-population-exposure": "code",
  "intelligence/get-risk-scores": "region",
};
const LIST_IN = { "giving/get-giving-summary": "summary.top_recipients" };
/** Each is about one thing that the request names, so there is nothing to select from. */
const EXEMPT = [
  "alerts/get-watchlist",
  "events/get-event",
  "events/get-situation",
  "events/list-places",
  "intelligence/get-index-status",
  "trade/get-tariff-trends",
  "trade/get-trade-flows",
];

const lists = operations.flatMap((operation) => {
  const { name, method, route } = operation;
  const all = listsOf(method.output);
  const list = all.find((each) => each.name === LIST_IN[name]) ?? all[0];
  if (!list || route.verb !== "GET" || EXEMPT.includes(name)) return [];
  const { fields, field } = list.record;
  const countryField = COUNTRY_IN[name] ?? fields.find((each) => COUNTRY_FIELD.test(each.name))?.name;
  const recordsOf = (reply) => list.name.split(".").reduce((value, key) => value[key], reply);
  return [{ ...operation, countryField, isLocated: Boolean(field.location ?? field.latitude), recordsOf }];
});
const named = (some) => some.map((list) => [list.name, list]);
const withCountry = lists.filter(({ countryField }) => countryField);
const located = lists.filter(({ isLocated }) => isLocated);

test("the lists are found", () => {
  expect(withCountry.map(({ name }) => name)).toEqual(
    expect.arrayContaining(["events/list-events", "aviation/list-flights"]),
  );
  expect(located.map(({ name }) => name)).toEqual(
    expect.arrayContaining(["seismology/list-earthquakes", "military/list-military-bases"]),
  );
});

test.each(named(withCountry))("%s takes country and countries", (name, { method }) => {
  const { country, countries } = method.input.field;
  expect([country?.fieldKind, countries?.fieldKind]).toEqual(["scalar", "list"]);
  // The WTO's members include unions, which trade reads by itself.
  if (!name.startsWith("trade/"))
    expect([country, countries].map((field) => ruleOf(field).format)).toEqual([Format.COUNTRY, Format.COUNTRY]);
});

test.each(named([...new Set([...located, ...lists.filter(({ method }) => method.input.field.neLat)])]))(
  "%s takes a circle",
  (_, { method }) => {
    expect(Object.keys(method.input.field)).toEqual(expect.arrayContaining(["lat", "lon", "radiusKm"]));
  },
);

/** The spherical law of cosines, which the server does not use. */
function kmBetween(a, b) {
  const [p, q, across] = [a.latitude, b.latitude, a.longitude - b.longitude].map(
    (degrees) => (degrees * Math.PI) / 180,
  );
  return 6371 * Math.acos(Math.min(1, Math.sin(p) * Math.sin(q) + Math.cos(p) * Math.cos(q) * Math.cos(across)));
}

/** These match by an outline or a whole country too, so they may hold more than the points say. */
const BY_MORE_THAN_A_POINT = /^(hazard|displacement|cyber|conflict|positive_events)\/|outages|warnings/;

describe("on the samples", () => {
  // Events are checked against their own store, and a count, a search or a union's measure is no subset of a longer list.
  const filtered = [...new Set([...withCountry, ...located])].filter(
    ({ name }) => !/^(events|trade)\/|search/.test(name),
  );

  test("each filter keeps exactly the records that it should", { timeout: 120_000 }, async () => {
    const api = await startApi({ sandbox: true });
    for (const { name, base, given, countryField, isLocated, recordsOf } of filtered) {
      const ask = async (fields) => recordsOf(await api.ok(name, { ...base, ...given?.country, ...fields }));
      const all = await ask({});
      // A first page is the start of the whole list, so its matches are the start of the filtered one.
      const expectStart = (found, expected) => {
        expect(expected.length, name).toBeGreaterThan(0);
        expect(found.slice(0, expected.length), name).toEqual(expected);
      };
      if (countryField) {
        const codesOf = (record) => [record[countryField]].flat().flatMap((code) => countryByCode(code)?.alpha2 ?? []);
        const [first, second = first] = new Set(all.flatMap(codesOf));
        const isAsked = (record) => codesOf(record).some((code) => code === first || code === second);
        const found = await ask({ country: first, countries: countryByCode(second).name.toUpperCase() });
        expectStart(found, all.filter(isAsked));
        expect(found.every(isAsked), name).toBe(true);
      }
      if (isLocated) {
        const pointOf = (record) => (record.latitude === undefined ? record.location : record);
        const centre = all.map(pointOf).find(Boolean);
        const isNear = (record) => pointOf(record) !== undefined && kmBetween(centre, pointOf(record)) <= 700;
        const found = await ask({ lat: centre.latitude, lon: centre.longitude, radius_km: 700 });
        expectStart(BY_MORE_THAN_A_POINT.test(name) ? found.filter(isNear) : found, all.filter(isNear));
        if (!BY_MORE_THAN_A_POINT.test(name)) expect(found.every(isNear), name).toBe(true);
      }
    }
  });
});
