// Requests made from the OpenAPI document alone. WORLDMON_FUZZ_RUNS=500 makes it a search.
import fc from "fast-check";
import { expect, test } from "vitest";
import { DAY, NOW, queryOf, startApi } from "../../support/api.js";
import { departures, documented } from "./document.js";

const numRuns = Number(process.env.WORLDMON_FUZZ_RUNS ?? 8);
const AWKWARD_TEXT = [
  "US",
  "na",
  "__proto__",
  "constructor",
  "toString",
  "../..",
  "%",
  "%00",
  "\u0000",
  "a b",
  "\"'<&>",
  "é😀",
  "(",
  "\\",
  "-1",
  "0",
  "20260101000000",
  "99999999999999",
];
const JUNK = [
  null,
  true,
  [],
  {},
  [[]],
  [null],
  "",
  " ",
  "NaN",
  "Infinity",
  "1e999",
  1e21,
  -0.5,
  2 ** 53,
  "\ud800",
  { type: 1 },
  ...AWKWARD_TEXT,
];

const WRITTEN_TIMES = ["now", "now-24h", "now-999999d", "now+999999d", "0000-01-01", "2026-10-14T12:00+02:00"];

function valid(schema) {
  if (schema.anyOf) return fc.oneof(valid(schema.anyOf[0]), fc.constantFrom(...WRITTEN_TIMES));
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (schema.type === "boolean") return fc.boolean();
  if (schema.type === "array")
    return fc.array(valid(schema.items), { minLength: schema.minItems ?? 0, maxLength: Math.min(4, schema.maxItems) });
  if (schema.type === "object") {
    const model = Object.fromEntries(Object.entries(schema.properties).map(([name, inner]) => [name, valid(inner)]));
    return fc.record(model, { requiredKeys: schema.required ?? [] });
  }
  if (schema.type === "string") {
    const text = fc.oneof(
      fc.string({ unit: "binary", minLength: schema.minLength ?? 0, maxLength: Math.min(12, schema.maxLength) }),
      fc.constantFrom(...AWKWARD_TEXT),
    );
    return schema.pattern ? fc.stringMatching(new RegExp(schema.pattern, "u")) : text;
  }
  const limit = { int32: 2 ** 31 - 1, int64: Number.MAX_SAFE_INTEGER, double: Number.MAX_VALUE }[schema.format];
  const { minimum: min = -limit, maximum: max = limit } = schema;
  const usual = [0, 1, 2025, -170, NOW, NOW - 3 * DAY, NOW + DAY].filter((value) => value >= min && value <= max);
  return fc.oneof(
    fc.constantFrom(min, max, ...usual),
    schema.type === "integer" ? fc.integer({ min, max }) : fc.double({ min, max, noNaN: true }),
  );
}

/** Values just outside what a schema allows. */
function forbidden(schema) {
  if (schema.anyOf) return forbidden(schema.anyOf[0]);
  if (schema.type === "array") {
    const item = fc
      .sample(valid(schema.items), { seed: 1, numRuns: 20 })
      .find((value) => /\w/.test(JSON.stringify(value)));
    // The items of a batch are refused one by one, in the reply.
    return [
      Array(schema.maxItems + 1).fill(item),
      ...(schema.items.type === "object" ? [] : forbidden(schema.items).map((value) => [value])),
    ];
  }
  return [
    (schema.type !== "string" || schema.enum || schema.pattern) && "\u2603",
    schema.type === "integer" && 1.5,
    "minimum" in schema && schema.minimum - 1,
    "maximum" in schema && schema.maximum + 1,
    "maxLength" in schema && "x".repeat(schema.maxLength + 1),
  ].filter((value) => value !== false && value !== undefined);
}

const withFields = documented.filter(({ schema }) => Object.keys(schema.properties).length > 0);

test.each(withFields.map((operation) => [operation.name, operation]))(
  "%s answers every request as documented, and never with a 500",
  async (name, operation) => {
    const { schema, example, verb } = operation;
    const api = await startApi({ sandbox: true, env: { WORLDMON_RATE_LIMIT: "0" } });
    const ask = async (fields) => {
      const reply = await api.call(name, verb === "get" ? queryOf(fields) : fields);
      expect(
        reply.status,
        api.logs.findLast((line) => line.includes("request failed")),
      ).not.toBe(500);
      expect(departures(operation, reply)).toEqual([]);
      return reply;
    };

    const fields = Object.entries(schema.properties);
    const refused = [
      ...(schema.required ?? []).map((field) => [field, undefined]),
      ...fields.flatMap(([field, inner]) => forbidden(inner).map((value) => [field, value])),
    ];
    for (const [field, value] of refused) {
      const { status, body } = await ask({ ...example, [field]: value });
      expect(status === 400 ? body.message : body.error, `${field}: ${JSON.stringify(value)?.slice(0, 20)}`).toContain(
        field,
      );
    }

    // Wholly random requests mostly fail on a rule between fields, so most start from the example and reach the service.
    const withOne = (values) =>
      fc.oneof(...fields.map(([field, inner]) => values(inner).map((value) => ({ ...example, [field]: value }))));
    const withBox = fc.record({
      ...(schema.properties.ne_lat &&
        Object.fromEntries(
          fields.filter(([field]) => /^(ne|sw)_/.test(field)).map(([field, inner]) => [field, valid(inner)]),
        )),
    });
    const requests = fc.oneof(
      valid(schema).map(({ cursor, ...rest }) => rest),
      { weight: 3, arbitrary: withOne(valid) },
      withOne(() => fc.constantFrom(...JUNK)),
      fc.tuple(withOne(valid), withBox).map(([request, box]) => ({ ...request, ...box })),
    );
    await fc.assert(
      fc.asyncProperty(requests, async (request) => void (await ask(request))),
      { seed: 9, numRuns, endOnFailure: true },
    );
  },
);
