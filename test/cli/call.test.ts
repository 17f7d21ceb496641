import { describe, expect, test } from "vitest";
import { ListEarthquakesResponseSchema } from "../../gen/worldmon/seismology/v1/seismology_pb.js";
import { bindJson } from "../../src/api/json/binding.js";
import { applyRules } from "../../src/api/rules.js";
import { resolveTimes } from "../../src/api/written-times.js";
import { flagOf, OWN_FLAGS, readCallFlags } from "../../src/cli/call/flags.js";
import { exampleArguments, operationHelp } from "../../src/cli/call/help.js";
import { tableOf } from "../../src/cli/call/table.js";
import { operations } from "../contract/cases.js";
import { issueKey } from "../support/access.js";
import { NOW, startApi } from "../support/api.js";
import { runCommand } from "../support/process.js";
import { catalogueOf, quake } from "../support/quakes.js";

const QUAKES = ["call", "seismology", "list-earthquakes"];
const THE_DAY = [...QUAKES, "--start", "2026-10-14", "--end", "2026-10-14T12:20Z"];
const flagsOf = (name, ...args) =>
  readCallFlags(
    operations.find((operation) => operation.name === name),
    args,
  );
const manyQuakes = (count) => Array.from({ length: count }, (_, index) => quake(`q${index}`, NOW - index * 1000));

describe("flags", () => {
  test("negative numbers, lists, sentences and JSON arrive as they were typed", () => {
    expect(
      flagsOf("seismology/list-earthquakes", "--sw-lon", "-170", "--min_magnitude=-1", "--pageSize", "5").fields,
    ).toEqual({ sw_lon: "-170", min_magnitude: "-1", page_size: "5" });
    expect(flagsOf("news/summarize-article", "--headlines", "Up, then down", "--headlines=--x").fields).toEqual({
      headlines: ["Up, then down", "--x"],
    });
    expect(
      flagsOf(
        "infrastructure/record-baseline-snapshot",
        "--updates",
        '[{"count":1},{"count":2}]',
        "--updates",
        '{"count":3}',
      ).fields,
    ).toEqual({ updates: [{ count: 1 }, { count: 2 }, { count: 3 }] });
  });

  test.each([
    ["--min-mag 5", "Did you mean --min-magnitude?"],
    ["--start 1 --start 2", "--start was given more than once."],
    ["--start --end 2", "--start needs a value."],
    ["--start 1 2", 'Expected a flag, not "2".'],
    ["--url=", "--url needs a value."],
    ["--format xml", "--format must be one of table, json, csv"],
    ["--list earthquakes", "--list picks the list"],
    ["--sandbox=false", "--sandbox takes no value."],
    ["--url http://127.0.0.1:1 --sandbox", "would do nothing"],
  ])("%s is refused", (args, words) => {
    expect(() => flagsOf("seismology/list-earthquakes", ...args.split(" "))).toThrow(words);
  });

  test("a misspelt field inside JSON is refused", () => {
    expect(() => flagsOf("infrastructure/record-baseline-snapshot", "--updates", '{"regoin":"x"}')).toThrow(
      "Did you mean region?",
    );
  });

  test.each(operations.map((operation) => [operation.name, operation]))(
    "%s has a flag and help for each field, and a valid example",
    (_, operation) => {
      const { input } = operation.method;
      for (const { name } of input.fields) {
        expect(OWN_FLAGS.map(flagOf)).not.toContain(flagOf(name));
        expect(operationHelp(operation)).toContain(`\n  ${flagOf(name)} `);
      }
      const { fields } = readCallFlags(operation, exampleArguments(operation).slice(3));
      expect(() => applyRules(input, bindJson(input, resolveTimes(input, fields, NOW)))).not.toThrow();
    },
  );
});

test("a table keeps to its width, says what it left out, and keeps a provider's text from driving the terminal", () => {
  const earthquakes = [
    { id: "a", place: "\u001b[2Jx\ny", magnitude: 4.5, occurred_at: 0 },
    { id: "b", place: "Crete", occurred_at: 1000 },
  ];
  const sources = [{ provider: "usgs", state: "STALE", fetched_at: 0, attribution: "USGS", note: "Status\u009b 500." }];
  expect(tableOf(ListEarthquakesResponseSchema, { earthquakes, sources }, 30).split("\n")).toEqual([
    "earthquakes: 2 (no room for occurred_at)",
    "id  place         magnitude",
    "a   \\u001b[2Jx y        4.5",
    "b   Crete",
    "",
    "Source usgs: STALE, fetched 1970-01-01T00:00:00Z. USGS. Status\\u009b 500.",
    "",
  ]);
});

test("help at each level comes from the proto comments", async () => {
  const [top, domain, operation] = await Promise.all(
    [1, 2, 3].map((words) => runCommand([...QUAKES.slice(0, words), "--help"])),
  );
  expect(top.stdout).toMatch(/seismology +Earthquakes, from the USGS catalogue/);
  expect(domain.stdout).toMatch(/list-earthquakes +Lists earthquakes in a time range, newest first\n/);
  expect(operation.stdout).toMatch(
    /--page-size INTEGER +Maximum number of records in a page\. From 0 to 100\. Default `100`\./,
  );
});

test("it answers in-process and through a server alike, with every page in CSV", async () => {
  const api = await startApi();
  api.upstream.answer("usgs", catalogueOf(manyQuakes(250)));
  const { key } = await issueKey(api);
  const ways = [
    [[], { WORLDMON_UPSTREAM_URL: api.upstream.url }],
    [["--url", api.url], { WORLDMON_API_KEY: key }],
  ];
  for (const [args, env] of ways) {
    const json = await runCommand([...THE_DAY, ...args, "--page-size", "2"], { env });
    expect([json.code, JSON.parse(json.stdout).earthquakes.map(({ id }) => id)]).toEqual([0, ["q0", "q1"]]);
    expect(json.stderr).toContain(`--start ${Date.UTC(2026, 9, 14)} --cursor `);
    const lines = (await runCommand([...THE_DAY, ...args, "--format", "csv"], { env })).stdout.trimEnd().split("\r\n");
    expect([lines.length, lines[0].slice(0, 6), lines[250]]).toEqual([
      251,
      '\uFEFF"id",',
      expect.stringMatching(/^"q249",.*,true$/),
    ]);
  }
});

test("a failure has its cause, no output and a status of its own", async () => {
  const api = await startApi();
  await issueKey(api);
  const cases = [
    [["call", "seismo"], 2, "Did you mean seismology?"],
    [[...QUAKES, "--sandbox"], 2, "start is required."],
    [[...THE_DAY, "--url", api.url], 1, "reads it from WORLDMON_API_KEY"],
    [[...THE_DAY, "--url", "http://127.0.0.1:1", "--format", "csv"], 1, "network: No reply from http://127.0.0.1:1/"],
    [[...THE_DAY, "--format", "csv"], 1, "upstream_unavailable: usgs"],
  ];
  for (const [args, code, words] of cases)
    expect(await runCommand(args)).toEqual({ code, stdout: "", stderr: expect.stringContaining(words) });
});

test("a reply that only flags its lack of data is printed, and is a failure", async () => {
  const { code, stdout } = await runCommand([
    "call",
    "news",
    "summarize-article",
    "--provider",
    "cloud",
    "--headlines",
    "a",
  ]);
  expect([code, JSON.parse(stdout).skipped]).toEqual([1, true]);
});
