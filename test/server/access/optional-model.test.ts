import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { expect, onTestFinished, test } from "vitest";
import { createClient } from "../../../client/src/index.js";
import { issueKey } from "../../support/access.js";
import { startApi } from "../../support/api.js";

const BRIEF = "intelligence/get-country-intel-brief";
const JAPAN = { country_code: "JP" };

test("a key that may only read gets the brief's digest on every protocol, and shares no reply with one that may use a model", async () => {
  const api = await startApi({ sandbox: true });
  const [reader, spender] = [await issueKey(api), await issueKey(api, { scopes: ["ai"] })];
  const overJson = async ({ headers }) => (await api.ok(BRIEF, JAPAN, headers)).model;
  const overWatch = async ({ headers }) => {
    const replies = createClient({ baseUrl: api.url, headers }).intelligence.getCountryIntelBrief.watch(JAPAN);
    onTestFinished(() => replies.return());
    return (await replies.next()).value.model;
  };
  const overConnect = async ({ headers }) => {
    const response = await fetch(`${api.url}/worldmon.intelligence.v1.IntelligenceService/GetCountryIntelBrief`, {
      method: "POST",
      headers: { ...headers, "content-type": "application/json" },
      body: JSON.stringify(JAPAN),
    });
    return (await response.json()).model;
  };
  const overMcp = async ({ headers }) => {
    const client = new Client({ name: "test", version: "1" });
    onTestFinished(() => client.close());
    await client.connect(new StreamableHTTPClientTransport(new URL(`${api.url}/mcp`), { requestInit: { headers } }));
    const result = await client.callTool({ name: "intelligence_get_country_intel_brief", arguments: JAPAN });
    return result.structuredContent.model;
  };
  for (const ask of [overJson, overWatch, overConnect, overMcp]) {
    const models = [await ask(reader), await ask(spender), await ask(spender), await ask(reader)];
    expect(
      models.map((model) => model.startsWith("fact-digest")),
      ask.name,
    ).toEqual([true, false, false, true]);
  }

  const { body, headers } = await api.call(BRIEF, JAPAN, reader.headers);
  expect(headers.get("cache-control")).toBe("no-store");
  expect(body.sources.find(({ provider }) => provider === "llm").note).toContain("ai scope");
  expect((await api.call(BRIEF, JAPAN, (await issueKey(api, { scopes: ["write"] })).headers)).status).toBe(403);
});
