// Every operation, with the request that the contract tests give it.

import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { request } from "undici";
import { allDomains, allSettings } from "../../src/app.js";
import { allProviders } from "../../src/providers/registry.js";
import { operationName } from "../../src/request/domain.js";
import { API_KEY } from "./key.js";

type Request = Record<string, unknown>;

const cases: Record<string, { base?: Request }> = {};
for (const file of readdirSync("test/contract/cases"))
  Object.assign(cases, (await import(resolve("test/contract/cases", file))).default);
/** The time at which the cases' ranges are set. */
export const { NOW: CASES_NOW_MS }: { NOW: number } = await import(resolve("test/support/api.ts"));

export interface Poll {
  name: string;
  /** Gives the reply's body. A range in the request moves with the clock. */
  send(url: string, nowMs: number): Promise<string>;
}

export const polls: Poll[] = allDomains.flatMap((domain) =>
  Object.entries(domain.routes).map(([method, { verb, path }]) => {
    const name = operationName(domain, method);
    const send: Poll["send"] = async (url, nowMs) => {
      const fields = { ...cases[name]?.base };
      for (const end of ["start", "end"]) if (fields[end]) fields[end] = Number(fields[end]) + nowMs - CASES_NOW_MS;
      const headers = { "x-api-key": API_KEY, "content-type": "application/json" };
      const given = verb === "GET" ? { query: fields } : { body: JSON.stringify(fields) };
      return (await request(url + path, { method: verb, headers, ...given })).body.text();
    };
    return { name, send };
  }),
);

/** Invented credentials for every provider, all of which are switched on. The stream of ships has its own scenario. */
export function everyKey(gatewayUrl: string): Record<string, string | undefined> {
  return {
    ...Object.fromEntries(
      allSettings.flatMap(({ name, sandboxValue }) => (sandboxValue ? [[name, sandboxValue]] : [])),
    ),
    AISSTREAM_API_KEY: undefined,
    WORLDMON_ENABLED_PROVIDERS: allProviders.flatMap(({ id, offByDefault }) => (offByDefault ? id : [])).join(),
    // A local model is called directly, so its address must be the gateway's own.
    WORLDMON_LLM_LOCAL_URL: `${gatewayUrl}/local-model.invalid/v1`,
  };
}

/** Polls until nothing is still loading. Gives each operation's last reply. */
export async function loadEverything(url: string): Promise<Map<string, string>> {
  const replies = polls.map(async ({ name, send }): Promise<[string, string]> => {
    for (;;) {
      const body = await send(url, Date.now());
      if (!/warming_up|(still|is) loading/.test(body)) return [name, body];
      await new Promise((done) => setTimeout(done, 500));
    }
  });
  return new Map(await Promise.all(replies));
}
