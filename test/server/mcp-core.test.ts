import { spawnSync } from "node:child_process";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as FirstClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as FirstTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { expect, onTestFinished, test } from "vitest";
import { idOf } from "../../src/api/describe/catalog.js";
import { issueKey } from "../support/access.js";
import { MINUTE, NOW, startApi, temporaryDirectory } from "../support/api.js";
import { MAIN } from "../support/process.js";
import { catalogueOf, idsOf, quake } from "../support/quakes.js";

const QUAKES = "seismology_list_earthquakes";
const LAST_HOUR = { start: "now-1h", end: "now" };
const NEWEST = "2026-07-28";
const INFO = { name: "test", version: "1" };
const newest = () => new Client(INFO, { versionNegotiation: { mode: "auto" } });

async function connected(client, transport) {
  onTestFinished(() => client.close());
  await client.connect(transport);
  return {
    client,
    names: async () => (await client.listTools()).tools.map(({ name }) => name),
    call: async (name, fields) => (await client.callTool({ name, arguments: fields })).structuredContent,
  };
}

function overHttp({ url }, { query = "?tools=core", headers, client = newest() } = {}) {
  const Transport = client instanceof FirstClient ? FirstTransport : StreamableHTTPClientTransport;
  return connected(client, new Transport(new URL(`${url}/mcp${query}`), { requestInit: { headers } }));
}

test("the core tools take at most 12,000 characters", async () => {
  const { client, names } = await overHttp(await startApi());
  expect(await names()).toEqual(
    expect.arrayContaining([
      ...["events_list_events", "events_list_places", "history_list_series", "history_get_series"],
      ...["find_operations", "call_operation"],
    ]),
  );
  expect(JSON.stringify((await client.listTools()).tools).length).toBeLessThanOrEqual(12_000);
});

test.each([
  ["version 1", () => new FirstClient(INFO), undefined],
  ["version 2", () => new Client(INFO), "2025-11-25"],
  ["version 2, negotiating", newest, NEWEST],
])("the official client, %s, finds an operation and pages through its structured results", async (_, make, version) => {
  const api = await startApi();
  api.upstream.answer("usgs", catalogueOf([quake("a", NOW - MINUTE), quake("b", NOW - 2 * MINUTE)]));
  const { client, call } = await overHttp(api, { client: make() });
  expect(client.getNegotiatedProtocolVersion?.()).toBe(version);
  const [{ name, inputSchema }] = (await call("find_operations", { query: "Earthquakes" })).operations;
  expect([name, inputSchema.required]).toEqual([QUAKES, ["start", "end"]]);

  const first = await call("call_operation", { name, arguments: JSON.stringify({ ...LAST_HOUR, page_size: 1 }) });
  const second = await client.callTool({ name: "call_operation", arguments: { name, arguments: first._next } });
  expect([idsOf(first), idsOf(second.structuredContent)]).toEqual([["a"], ["b"]]);
  expect(first._notes).toEqual([expect.stringContaining("There is more")]);
  expect(JSON.parse(second.content[0].text)).toEqual(second.structuredContent);
});

test("every operation is found by its name, and common ones by plain words", async () => {
  const api = await startApi();
  const { call } = await overHttp(api);
  const found = async (query) => (await call("find_operations", { query })).operations.map(({ name }) => name);
  const all = api.app.operations.map(idOf).sort();
  for (const name of all) expect(await found(name)).toEqual([name]);
  for (const query of ["", "zzzz"]) expect((await found(query)).sort()).toEqual(all);
  for (const [query, name] of [
    ["airport delays", /^aviation_list_airport_delays$/],
    ["internet outages in a country", /^infrastructure_list_internet_outages$/],
    ["how many refugees", /^displacement_/],
  ])
    expect((await found(query)).slice(0, 3), query).toContainEqual(expect.stringMatching(name));
});

test.each([
  ["call_operation", { name: "seismology_list_quakes" }, `The nearest is ${QUAKES}`],
  ["call_operation", { name: QUAKES, ...LAST_HOUR }, "inside arguments"],
  ["call_operation", { name: QUAKES, arguments: "{start" }, "must be a JSON object"],
  ["call_operation", { name: QUAKES }, "start is required"],
  ["find_operations", { q: "fires" }, "takes query"],
  ["events_list_events", { kinds: '["EARTHQUAKE", "METEOR"]' }, "kinds[1]"],
])("%s with %j is refused with the cause", async (tool, fields, words) => {
  const { call } = await overHttp(await startApi());
  expect(await call(tool, fields)).toEqual({ error: "invalid_argument", message: expect.stringContaining(words) });
});

test("a key is shown only what it may call, and can call no more through call_operation", async () => {
  const api = await startApi({ sandbox: true });
  const { headers } = await issueKey(api);
  const readable = api.app.operations.filter(({ route }) => route.scope === "read").map(idOf);
  const expected = [...readable, "intelligence_get_country_intel_brief"].sort();
  expect((await (await overHttp(api, { headers, query: "" })).names()).sort()).toEqual(expected);

  const { call, client } = await overHttp(api, { headers });
  expect((await call("find_operations", {})).operations.map(({ name }) => name).sort()).toEqual(expected);
  expect((await client.listTools()).tools.every(({ annotations }) => annotations.readOnlyHint)).toBe(true);
  const summary = { name: "news_summarize_article", arguments: { provider: "local", headlines: ["a"] } };
  expect((await call("call_operation", summary)).error).toBe("insufficient_scope");
});

test("`domains` bounds the core set too, and another set is refused", async () => {
  const api = await startApi();
  const { names, call } = await overHttp(api, { query: "?tools=core&domains=seismology" });
  expect(await names()).toEqual(["find_operations", "call_operation"]);
  expect((await call("call_operation", { name: "events_list_events" })).message).toMatch(/There is no operation/);
  await expect(overHttp(api, { query: "?tools=few", client: new FirstClient(INFO) })).rejects.toThrow(/core or all/);
});

const _meta = {
  "io.modelcontextprotocol/protocolVersion": NEWEST,
  "io.modelcontextprotocol/clientInfo": INFO,
  "io.modelcontextprotocol/clientCapabilities": {},
};

test("a subscription ends at once, and holds no connection", async () => {
  const params = { _meta, notifications: { toolsListChanged: true } };
  const response = await fetch(`${(await startApi()).url}/mcp`, {
    method: "POST",
    headers: {
      "content-type": "application/json",
      "mcp-protocol-version": NEWEST,
      "mcp-method": "subscriptions/listen",
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "subscriptions/listen", params }),
  });
  expect(await response.text()).toContain('"resultType":"complete"');
});

test("`worldmon mcp --tools core` speaks the newest revision", async () => {
  const args = [MAIN, "mcp", "--sandbox", "--tools", "core"];
  const transport = new StdioClientTransport({ command: process.execPath, args, cwd: temporaryDirectory() });
  const { client, names, call } = await connected(newest(), transport);
  expect(client.getNegotiatedProtocolVersion()).toBe(NEWEST);
  expect(await names()).not.toContain(QUAKES);
  expect((await call("call_operation", { name: QUAKES, arguments: LAST_HOUR })).sources[0].state).toBe("SAMPLE");
});

test("in that revision too, it answers all that was sent before its input ended", () => {
  const params = { _meta, name: QUAKES, arguments: LAST_HOUR };
  const input = [1, 2, 3]
    .map((id) => `${JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params })}\n`)
    .join("");
  const options = { input, cwd: temporaryDirectory(), env: {}, encoding: "utf8" };
  const { status, stdout } = spawnSync(process.execPath, [MAIN, "mcp", "--sandbox"], options);
  const answers = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect([status, answers.map(({ id, result }) => `${id} ${result.isError}`).sort()]).toEqual([
    0,
    ["1 false", "2 false", "3 false"],
  ]);
});
