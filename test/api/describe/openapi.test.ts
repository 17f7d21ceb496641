import { createConfig, lintFromString } from "@redocly/openapi-core";
import { describe, expect, test } from "vitest";
import { operations } from "../../contract/cases.js";
import { startApi } from "../../support/api.js";
import { departures, document, documented } from "./document.js";

const quakes = documented.find(({ name }) => name === "seismology/list-earthquakes");

test("Redocly's strict rules accept it", async () => {
  const config = await createConfig({ extends: ["recommended-strict"] });
  const problemsOf = async (value) => {
    const problems = await lintFromString({ source: JSON.stringify(value), absoluteRef: "/openapi.json", config });
    return problems.map(({ ruleId, message, location }) => `${ruleId} at ${location[0].pointer}: ${message}`);
  };
  expect(await problemsOf(document)).toEqual([]);
  expect(await problemsOf({ ...document, paths: { "/x": { get: {} } } })).not.toEqual([]);
});

test("the server gives the same document, with no key", async () => {
  const { url } = await startApi({ env: { WORLDMON_API_KEYS: "a-key-that-is-long-enough" } });
  const served = await (await fetch(`${url}/openapi.json`)).json();
  expect(Object.keys(served.paths), "every service in proto/ must be served").toEqual(Object.keys(document.paths));
  expect(served).toEqual({ ...document, servers: [{ url: "/" }] });
});

test("it has the real wire format, and the rules of the proto", () => {
  expect(quakes.schema.required).toEqual(["start", "end"]);
  expect(quakes.schema.properties.page_size).toEqual({
    type: "integer",
    format: "int32",
    minimum: 0,
    maximum: 100,
    default: 100,
  });
  expect(Object.keys(quakes.responses)).toEqual(["200", "400", "401", "403", "429", "500", "503"]);
  expect(Object.keys(quakes.responses[200].content)).toEqual([
    "application/json",
    "text/csv",
    "application/x-ndjson",
    "application/geo+json",
    "application/vnd.apache.parquet",
    "text/event-stream",
  ]);
  const { schemas } = document.components;
  expect(schemas["seismology.v1.Earthquake"]).toMatchObject({
    properties: { occurred_at: { type: "integer", format: "int64" } },
    required: ["id", "place", "occurred_at", "source_url"],
  });
  expect(schemas["core.v1.Source.State"].enum).toEqual([
    "FRESH",
    "STALE",
    "PARTIAL",
    "UNAVAILABLE",
    "NOT_CONFIGURED",
    "SAMPLE",
  ]);
});

test("a reply with a missing, mistyped or unknown field departs from it", () => {
  const body = { earthquakes: [], pagination: { cursor: "", has_more: false }, sources: [] };
  const faults = [{}, { sources: undefined }, { earthquakes: {} }, { extra: 1 }];
  expect(faults.map((fault) => departures(quakes, { status: 200, body: { ...body, ...fault } }).length)).toEqual([
    0, 1, 1, 1,
  ]);
});

describe.each(documented.map((operation) => [operation.name, operation]))("%s", (name, operation) => {
  test("its example works, its replies fit the schema, and each format that it lists is served", async () => {
    const { base, before } = operations.find((each) => each.name === name);
    const api = await startApi({ sandbox: true });
    for (const fields of [base, operation.example]) {
      // The first call may have changed or deleted the watchlist that the second names.
      if (fields === base || (name.startsWith("alerts/") && !name.includes("preview"))) await before?.(api);
      const reply = await api.call(name, fields);
      expect(
        [reply.status, reply.body.message ?? reply.body.error ?? ""],
        "a required field may need `example` in its rule",
      ).toEqual([200, ""]);
      expect(departures(operation, reply)).toEqual([]);
    }
    const types = Object.keys(operation.responses[200].content).filter((type) => type !== "application/json");
    const lists = operation.parameters?.find((each) => each.name === "_list")?.schema.enum ?? [""];
    const served = new Set();
    for (const accept of types) {
      for (const list of lists) {
        const query = new URLSearchParams({ ...operation.example, _list: list });
        const { ok, headers } = await fetch(`${api.url}${operation.path}?${query}`, {
          method: "HEAD",
          headers: { accept },
        });
        if (ok) served.add(headers.get("content-type").split(";")[0]);
        if (ok) break;
      }
    }
    expect([...served]).toEqual(types);
  });

  test("with every provider down, its reply still fits", async () => {
    const api = await startApi();
    api.upstream.failAllWith(404);
    expect(departures(operation, await api.call(name, operation.example))).toEqual([]);
  });
});
