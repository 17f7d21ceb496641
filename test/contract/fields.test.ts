import { describe, expect, test } from "vitest";
import { HOUR, NOW, startApi } from "../support/api.js";
import { operations } from "./cases.js";

const WORLD = { ne_lat: 90, ne_lon: 180, sw_lat: -90, sw_lon: -180 };

// For each filter that lists share: the fields beside it, and a value. The circles' pairs are opposite hemispheres.
const SHARED = {
  country: [{}, "TV"],
  countries: [{}, ["TV"]],
  lat: [{ lat: 90, lon: 0, radius_km: 10_007 }, -90],
  lon: [{ lat: 0, lon: 0, radius_km: 10_007 }, 180],
  radius_km: [{ lat: 0, lon: 0, radius_km: 20_016 }, 0],
};

const RANDOM = /\b(wl|ch|al|msg)_(?!0123)[\da-f]{24}|whsec_[^"]+/g;

// Leaves out what differs between two calls whatever was asked.
const answerOf = ({ sources, pagination, cached, ...data }) =>
  JSON.stringify(data, (key, value) => (key === "latency_ms" ? undefined : value)).replaceAll(RANDOM, "");

describe.each(
  operations.filter(({ method }) => method.input.fields.length > 0).map((operation) => [operation.name, operation]),
)("%s", (name, { method, base, changes = {}, given = {}, envFor, refused = [], before, stored, kinds }) => {
  const isRecorded = method.output.fields.some((field) => field.name === "record");

  const names = method.input.fields.map((field) => field.name);
  const shared = names.filter((field) => field in SHARED && !(field in changes));

  async function start(fields) {
    const api = await startApi({ sandbox: true, env: envFor?.(fields) ?? {}, ...(kinds && { kinds }) });
    await before?.(api);
    return api;
  }

  // A new server each time, so that no cached reply can make two answers equal.
  async function ask(fields) {
    const api = await start(fields);
    if (fields.as_of && isRecorded) {
      await api.ok(name, base);
      api.clock.advance({ hours: 3 });
    }
    const cursor = fields.cursor && (await api.ok(name, { ...fields, cursor: "" })).pagination.cursor;
    if (refused.some((field) => fields[field] === changes[field])) return (await api.call(name, fields)).body.error;
    return answerOf({ ...(await api.ok(name, { ...fields, cursor })), stored: await stored?.(api) });
  }

  const controls = new Map();
  async function controlFor(fields) {
    const key = JSON.stringify(fields);
    if (!controls.has(key)) {
      const answer = await ask(fields);
      expect(await ask(fields), "equal requests give equal answers").toBe(answer);
      controls.set(key, answer);
    }
    return controls.get(key);
  }

  // They only read, so one server does for all.
  if (shared.length > 0) {
    test(`each of ${shared.join(", ")} changes the answer`, async () => {
      const api = await start(base);
      for (const field of shared) {
        const [beside, value] = SHARED[field];
        const from = { ...base, ...beside, ...given[field] };
        const control = answerOf(await api.ok(name, from));
        expect(answerOf(await api.ok(name, { ...from, [field]: value })), field).not.toBe(control);
        expect(answerOf(await api.ok(name, { ...from, _again: 1 })), "equal requests give equal answers").toBe(control);
      }
    });
  }

  test.each(names.filter((field) => !shared.includes(field)))("%s changes the answer", async (field) => {
    const isEdge = field in WORLD;
    const from = { ...(isEdge && WORLD), ...base, ...(field === "cursor" && { page_size: 1 }), ...given[field] };
    const value =
      changes[field] ?? (isEdge ? 0 : { page_size: 1, cursor: "the first page's", as_of: NOW + 2 * HOUR }[field]);
    expect(value, `give ${field} a value in contract/cases`).toBeDefined();

    const changed = await ask({ ...from, [field]: value });
    expect(changed).toBeDefined();
    expect(changed).not.toBe(await controlFor(from));
  });
});
