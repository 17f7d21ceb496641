import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { expect, test } from "vitest";
import manifest from "../../client/package.json";
import { createClient, summarize } from "../../client/src/index.js";
import { VERSION } from "../../src/base/version.js";
import { operations } from "../contract/cases.js";
import { MINUTE, NOW, startApi } from "../support/api.js";
import { completion } from "../support/completions.js";
import { catalogueOf, idsOf, quake } from "../support/quakes.js";

test("the client has every operation, and gets what a plain request gets", async () => {
  const api = await startApi({ sandbox: true, env: { WORLDMON_RATE_LIMIT: "0" } });
  const client = createClient({ baseUrl: api.url });
  for (const { name, method, route, base, before } of operations) {
    const domain = name.split("/")[0].replace(/_(.)/g, (_, letter) => letter.toUpperCase());
    // A watchlist is changed or deleted only once.
    await (route.scope === "alerts" ? before?.(api) : api.ok(name, base));
    await api.app.feeds.idle();
    const reply = await client[domain][method.localName](base);
    if (route.scope === "read")
      expect({ ...reply, cached: true }, name).toEqual({ ...(await api.ok(name, base)), cached: true });
    else expect(reply.error ?? "", name).toBe("");
  }
});

test("a watch gets a change, and goes on after the server has restarted", async () => {
  const timing = { watchTickMs: 5 };
  let api = await startApi({ timing });
  const { upstream, clock } = api;
  const publish = (...ids) =>
    upstream.answer("usgs", catalogueOf(ids.map((id, index) => quake(id, NOW - index * 1000))));
  const client = createClient({ baseUrl: "", fetch: (path, init) => fetch(api.url + path, init) });
  publish("a");
  const replies = client.seismology.listEarthquakes.watch({ start: NOW - MINUTE, end: NOW });
  expect(idsOf((await replies.next()).value)).toEqual(["a"]);

  publish("b", "a");
  clock.advance({ minutes: 10 });
  expect(idsOf((await replies.next()).value)).toEqual(["b", "a"]);

  const stopped = api;
  api = await startApi({ timing, clock });
  api.upstream.answer("usgs", catalogueOf([quake("c", NOW)]));
  await stopped.close();
  expect(idsOf((await replies.next()).value)).toEqual(["c"]);
  await replies.return();
});

test("summarize passes a provider that is not configured and one that fails", async () => {
  const api = await startApi({ env: { GROQ_API_KEY: "groq-key", OPENROUTER_API_KEY: "openrouter-key" } });
  api.upstream.fail("groq", 400);
  api.upstream.answer("openrouter", completion("All is calm."));
  const client = createClient({ baseUrl: api.url });

  const none = await summarize(client, { headlines: ["Calm"] }, { providers: ["local", "cloud"] });
  expect(none).toMatchObject({
    fallback: true,
    summary: "",
    reason: expect.stringMatching(/^local: .*WORLDMON_LLM_LOCAL_URL.* cloud: .*400/),
  });
  expect(api.upstream.requestsTo("openrouter")).toEqual([]);
  expect(await summarize(client, { headlines: ["Calm"] })).toMatchObject({
    provider: "premium",
    summary: "All is calm.",
  });
});

test("a browser bundle of all of it is under 10 KB gzipped, with no package in it", async () => {
  const { outputFiles, metafile } = await build({
    entryPoints: ["client/src/index.ts"],
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
    metafile: true,
  });
  expect(gzipSync(outputFiles[0].contents).length).toBeLessThan(10_000);
  expect(Object.keys(metafile.inputs).filter((path) => !/^(client\/src|gen\/client)\//.test(path))).toEqual([]);
});

test("it is released with the server's version", () => {
  expect(manifest.version).toBe(VERSION);
});
