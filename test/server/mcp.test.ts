import { spawnSync } from "node:child_process";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { expect, onTestFinished, test } from "vitest";
import { GetDisplacementSummaryResponseSchema } from "../../gen/worldmon/displacement/v1/displacement_pb.js";
import { idOf } from "../../src/api/describe/catalog.js";
import { exampleOf } from "../../src/api/describe/inputs.js";
import { cutToFit } from "../../src/server/mcp/fit.js";
import { issueKey, rawRequest } from "../support/access.js";
import { saveExamples } from "../support/alerts.js";
import { MINUTE, NOW, startApi, temporaryDirectory } from "../support/api.js";
import { MAIN } from "../support/process.js";
import { catalogueOf, quake } from "../support/quakes.js";

const QUAKES = "seismology_list_earthquakes";
const LAST_HOUR = { start: "now-1h", end: "now" };

async function connected(transport) {
  const client = new Client({ name: "test", version: "1" });
  onTestFinished(() => client.close());
  await client.connect(transport);
  const call = async (name, fields) => {
    const { content, isError } = await client.callTool({ name, arguments: fields });
    return { isError, texts: content.map(({ text }) => text) };
  };
  return { client, call };
}
const overHttp = ({ url }, { headers, query = "" } = {}) =>
  connected(new StreamableHTTPClientTransport(new URL(`${url}/mcp${query}`), { requestInit: { headers } }));

test("every operation is a tool that answers its example, within the size limit", async () => {
  const api = await startApi({ sandbox: true, env: { WORLDMON_RATE_LIMIT: "0" } });
  const { client, call } = await overHttp(api);
  expect(client.getInstructions()).toContain("all its data is invented");
  const { tools } = await client.listTools();
  expect(tools).toHaveLength(api.app.operations.length);
  for (const operation of api.app.operations) {
    const tool = tools.find(({ name }) => name === idOf(operation));
    expect(tool.name).toMatch(/^[a-z0-9_]{1,64}$/);
    expect(tool.description).not.toBe("");
    expect(tool.annotations.readOnlyHint).toBe(
      operation.route.scope !== "write" &&
        (operation.domain !== "alerts" || /\/(get|list|preview|read|export)-/.test(operation.name)),
    );
    if (operation.domain === "alerts") await saveExamples(api);
    const { isError, texts } = await call(tool.name, exampleOf(operation.method.input));
    expect([isError, texts[0].length <= 24_000], `${tool.name}: ${texts[0].slice(0, 200)}`).toEqual([false, true]);
  }
});

test("times are read and written as a model would write them", async () => {
  const api = await startApi();
  api.upstream.answer("usgs", catalogueOf([quake("new", NOW - MINUTE), quake("old", NOW - 61 * MINUTE)]));
  const { call } = await overHttp(api);
  for (const range of [
    LAST_HOUR,
    { start: "2026-10-14T13:20+02:00", end: "2026-10-15" },
    { start: NOW - 60 * MINUTE, end: String(NOW) },
  ]) {
    expect(JSON.parse((await call(QUAKES, range)).texts[0]).earthquakes).toMatchObject([
      { id: "new", occurred_at: "2026-10-14T12:19:00.000Z" },
    ]);
  }
});

test("a page too large for a model shrinks, and following the hints gives every record once as time passes", async () => {
  const api = await startApi();
  const ids = Array.from({ length: 150 }, (_, index) => `q${index}`);
  api.upstream.answer(
    "usgs",
    catalogueOf(ids.map((id, index) => quake(id, NOW - index * 1000, { place: "x".repeat(200) }))),
  );
  const { call } = await overHttp(api);
  expect(JSON.parse((await call(QUAKES, LAST_HOUR)).texts[0]).earthquakes).toHaveLength(20);
  const seen = [];
  for (let fields = { ...LAST_HOUR, page_size: 100 }; fields; api.clock.advance({ seconds: 1 })) {
    const [json, hint] = (await call(QUAKES, fields)).texts;
    expect(json.length).toBeLessThanOrEqual(24_000);
    seen.push(...JSON.parse(json).earthquakes.map(({ id }) => id));
    fields = hint && JSON.parse(hint.slice(hint.indexOf("{")));
  }
  expect(seen).toEqual(ids);
});

test("a list with no pages loses its middle and says how much, and the sources stay whole", () => {
  const countries = Array.from({ length: 1000 }, (_, index) => ({ name: String(index).padStart(100, ".") }));
  const sources = [{ provider: "unhcr", note: "n".repeat(3000) }];
  const reply = cutToFit(GetDisplacementSummaryResponseSchema, { summary: { countries }, sources });
  const text = JSON.stringify(reply);
  const kept = reply.summary.countries.filter(({ name }) => name);
  // A record takes 112 characters, so one more would not fit.
  expect(24_000 - text.length).toSatisfy((room) => room >= 0 && room < 112);
  expect([kept[0], kept.at(-1), reply.sources]).toEqual([countries[0], countries[999], sources]);
  expect(reply.summary.countries).toContain(`[${1000 - kept.length} items left out]`);
});

test.each([
  [{ ...LAST_HOUR, min_mag: 5 }, 'invalid_argument: Unknown parameter "min_mag". Did you mean min_magnitude?'],
  [{ start: "yesterday", end: "now" }, "start must be Unix epoch milliseconds, an ISO 8601"],
  [{ start: "2026", end: "now" }, 'not "2026"'],
  [{ ...LAST_HOUR, page_size: 101 }, "page_size must be at most 100"],
  [{}, "start is required"],
  [LAST_HOUR, "upstream_unavailable: usgs"],
])("%j is an error that the model can read", async (fields, words) => {
  const api = await startApi();
  api.upstream.failAllWith(500);
  expect(await (await overHttp(api)).call(QUAKES, fields)).toEqual({
    isError: true,
    texts: [expect.stringContaining(words)],
  });
});

test("a 200 that only flags its lack of data is an error too", async () => {
  const { call } = await overHttp(await startApi());
  const { isError, texts } = await call("news_summarize_article", { provider: "cloud", headlines: ["a"] });
  expect([isError, JSON.parse(texts[0]).skipped]).toEqual([true, true]);
});

test("keys, scopes, origins and rate limits hold as for any other route", async () => {
  const api = await startApi({ sandbox: true });
  const { headers } = await issueKey(api);
  await expect(overHttp(api)).rejects.toThrow(/unauthenticated/);
  await expect(overHttp(api, { headers: { ...headers, origin: "https://other.example" } })).rejects.toThrow(
    /origin_not_allowed/,
  );
  const { call } = await overHttp(api, { headers });
  expect((await call("news_summarize_article", { provider: "local", headlines: ["a"] })).texts[0]).toMatch(
    /^insufficient_scope/,
  );

  const limited = await issueKey(api, { name: "limited", rateLimit: 1 });
  const post = (key, body) =>
    fetch(`${api.url}/mcp`, {
      method: "POST",
      headers: { ...key, "content-type": "application/json" },
      body: JSON.stringify(body),
    });
  const ping = { jsonrpc: "2.0", id: 1, method: "ping" };
  expect([(await post(limited.headers, ping)).status, (await post(limited.headers, ping)).status]).toEqual([200, 429]);
  expect((await post(headers, [ping, ping])).status).toBe(400);
  expect((await post(headers, { hello: 1 })).status).toBe(400);
  expect((await rawRequest(`${api.url}/mcp`, headers)).status).toBe(405);
});

test("`domains` narrows the tools", async () => {
  const api = await startApi({ sandbox: true });
  const { client, call } = await overHttp(api, { query: "?domains=seismology" });
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual([QUAKES]);
  await expect(call("news_summarize_article", {})).rejects.toThrow(/There is no tool/);
  await expect(overHttp(api, { query: "?domains=seismo" })).rejects.toThrow(/Did you mean seismology/);
});

test("`worldmon mcp` serves the official client over stdio", async () => {
  const args = [MAIN, "mcp", "--sandbox", "--domains", "seismology"];
  const { call } = await connected(
    new StdioClientTransport({ command: process.execPath, args, cwd: temporaryDirectory() }),
  );
  expect(JSON.parse((await call(QUAKES, { start: "now-2d", end: "now" })).texts[0]).sources[0].state).toBe("SAMPLE");
});

test("it answers what was sent before its input ended, writes nothing else, and exits", () => {
  const message = { jsonrpc: "2.0", id: 7, method: "tools/call", params: { name: QUAKES, arguments: LAST_HOUR } };
  const input = `not json\n${JSON.stringify(message)}\n`;
  const { status, stdout } = spawnSync(process.execPath, [MAIN, "mcp", "--sandbox"], {
    input,
    cwd: temporaryDirectory(),
    env: {},
    encoding: "utf8",
  });
  expect([status, JSON.parse(stdout)]).toMatchObject([0, { id: 7, result: { isError: false } }]);
});
