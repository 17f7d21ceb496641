import { create } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import { RecordBaselineSnapshotRequestSchema } from "../../gen/worldmon/infrastructure/v1/infrastructure_pb.js";
import { ListEarthquakesRequestSchema } from "../../gen/worldmon/seismology/v1/seismology_pb.js";
import { applyRules } from "../../src/api/rules.js";
import { hintFor } from "../../src/base/nearest.js";
import { parseJsonText } from "../../src/server/mcp/json-text.js";
import { NOW, startApi } from "../support/api.js";

const check = (start, end) => () =>
  applyRules(
    ListEarthquakesRequestSchema,
    create(ListEarthquakesRequestSchema, { start: BigInt(start), end: BigInt(end) }),
  );

test.each([
  [1798113127, 1798199527, "start must be in milliseconds, and 1798113127 looks like seconds: send 1798113127000"],
  [0, 1798199527, "end must be in milliseconds"],
  [NOW, 1798199527, "end must be in milliseconds"],
  [631152001, NOW, "for 1990-01-01T00:00:01Z"],
  [NOW * 1000, NOW * 1000, "looks like microseconds"],
])("start=%i and end=%i are in the wrong unit", (start, end, words) => {
  expect(check(start, end)).toThrow(words);
});

test.each([
  [0, 1],
  [Date.UTC(1906, 3, 18), Date.UTC(1964, 2, 28)],
  [Date.UTC(1970, 1, 1), Date.UTC(1970, 2, 1) - 1],
  [0, Number.MAX_SAFE_INTEGER],
])("start=%i and end=%i are meant", (start, end) => {
  expect(check(start, end)).not.toThrow();
});

test.each([
  ["strat", "Did you mean start?"],
  ["PageSize", "Did you mean page_size?"],
  ["min_mag", "Did you mean min_magnitude?"],
  ["max_magnitude", "Use one of: start, end, page_size, min_magnitude."],
  ["id", "Use one of: start, end, page_size, min_magnitude."],
])("the hint for %s", (name, hint) => {
  expect(hintFor(name, ["start", "end", "page_size", "min_magnitude"])).toBe(hint);
});

test("a hint names each likely name, and prefers one that is a single slip away", () => {
  expect(hintFor("ne_l", ["ne_lat", "ne_lon", "sw_lat"])).toBe("Did you mean ne_lat or ne_lon?");
  expect(hintFor("usg", ["usgs-minerals", "usgs"])).toBe("Did you mean usgs?");
});

test("a parameter like no other is answered with those that exist", async () => {
  const { call } = await startApi();
  for (const name of ["bbox", "country"]) {
    const { body } = await call("seismology/list-earthquakes", `start=0&end=1&${name}=1`);
    expect(body.message).toMatch(/Use one of: start, end, .*ne_lat/);
  }
});

test("MCP reads a list that comes as JSON text, and refuses broken text", async () => {
  const { url } = await startApi();
  const quotes = async (symbols) => {
    const params = { name: "market_list_market_quotes", arguments: { symbols } };
    const reply = await fetch(`${url}/mcp`, {
      method: "POST",
      headers: { "content-type": "application/json", accept: "application/json, text/event-stream" },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params }),
    });
    return (await reply.json()).result.content[0].text;
  };
  expect(JSON.parse(await quotes('["AAPL","MSFT"]')).quotes).toMatchObject([{ symbol: "AAPL" }, { symbol: "MSFT" }]);
  expect(await quotes('["AAPL"')).toContain("symbols must be a list");
});

test.each([['[{"region":"[1]"}]'], [['{"region":"[1]"}']]])(
  "objects in %j are read, and their text stays text",
  (updates) => {
    expect(parseJsonText(RecordBaselineSnapshotRequestSchema, { updates })).toEqual({ updates: [{ region: "[1]" }] });
  },
);
