import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startApi, temporaryDirectory, testClock } from "../support/api.js";
import { startGateway } from "../support/gateway.js";
import { runCommand, startProcess } from "../support/process.js";
import { idsOf, QUAKES, QUAKES_PATH } from "../support/quakes.js";

const suggestedIn = ({ stdout }) => /curl '(.+)'/.exec(stdout)[1];

test("with no provider reachable it starts, and its suggested request names provider, cause and the sandbox", async () => {
  const { output, stop } = await startProcess();
  const response = await fetch(suggestedIn(output));
  expect([response.status, (await response.json()).message]).toEqual([
    503,
    expect.stringMatching(/^usgs: .*ECONNREFUSED.* emsc: .*--sandbox/),
  ]);
  expect(output.stdout).toMatch(/FRED and Wikidata may not answer without a contact: set WORLDMON_CONTACT/);
  expect(await stop("SIGTERM")).toBe(0);
});

test("the sandbox says so, and keeps out of the real data's files", async () => {
  const { output, cwd } = await startProcess(["--sandbox"]);
  expect((await (await fetch(suggestedIn(output))).json()).sources).toMatchObject([{ state: "SAMPLE" }]);
  expect(output.stdout).not.toContain("WORLDMON_CONTACT");
  expect(["data.db", "cache.db", "sandbox"].map((name) => existsSync(join(cwd, ".worldmon", name)))).toEqual([
    false,
    false,
    true,
  ]);
});

test("after kill -9, with the provider down, the last good data is served as stale", async () => {
  const now = Date.now();
  const gateway = await startGateway(testClock(now));
  onTestFinished(gateway.close);
  const dataDir = temporaryDirectory();
  const range = { start: now - 3_600_000, end: now };
  const { url, stop } = await startProcess(["--data-dir", dataDir], { env: { WORLDMON_UPSTREAM_URL: gateway.url } });
  const fresh = await (await fetch(`${url}${QUAKES_PATH}?${new URLSearchParams(range)}`)).json();
  await stop("SIGKILL");

  const { ok, upstream } = await startApi({ dataDir, now: now + 3_600_000 });
  upstream.failAllWith(503);
  const stale = await ok(QUAKES, range);
  expect(idsOf(fresh).length).toBeGreaterThan(4);
  expect([stale.earthquakes, stale.sources[0].state]).toEqual([fresh.earthquakes, "STALE"]);
});

test.each([
  [["srve"], /no command "srve". Did you mean serve\?/],
  [["serve", "--port", "http"], /--port must be a number/],
  [["serve", "--prot", "1"], /Unknown option '--prot'/],
])("worldmon %j explains the mistake, with no stack", async (args, message) => {
  const { code, stderr } = await runCommand(args);
  expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
  expect(stderr).not.toContain("    at ");
});

test("a port that is taken is explained", async () => {
  const { url } = await startApi();
  expect((await runCommand(["serve", "--port", new URL(url).port])).stderr).toMatch(/Cannot listen on .*EADDRINUSE/);
});
