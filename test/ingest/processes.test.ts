import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { expect, onTestFinished, test, vi } from "vitest";
import { createApp } from "../../src/app.js";
import { systemClock } from "../../src/base/clock.js";
import { createLog } from "../../src/base/log.js";
import { isoDate } from "../../src/base/time.js";
import { defaultTiming } from "../../src/base/timing.js";
import { allProviders } from "../../src/providers/registry.js";
import { openSqliteStore } from "../../src/store/sqlite/index.js";
import { DAY, HOUR, temporaryDirectory } from "../support/api.js";
import { startGateway } from "../support/gateway.js";
import { runCommand, startProcess } from "../support/process.js";
import { catalogueOf, quake } from "../support/quakes.js";

const PATIENTLY = { timeout: 100_000, interval: 20 };

/** A gateway with `count` earthquakes in the last six days, and a directory to run in. */
async function setUp(count) {
  const gateway = await startGateway(systemClock);
  onTestFinished(gateway.close);
  const stepMs = Math.floor((6 * DAY) / count);
  const quakes = Array.from({ length: count }, (_, index) =>
    quake(`q${index}`, Date.now() - 2 * HOUR - index * stepMs),
  );
  gateway.answer("usgs.gov", catalogueOf(quakes));
  const cwd = temporaryDirectory();
  const env = {
    WORLDMON_UPSTREAM_URL: gateway.url,
    WORLDMON_INGEST: "earthquake",
    // Other providers would add earthquakes of their own, and their leases would fill a small disk first.
    WORLDMON_DISABLED_PROVIDERS: allProviders.flatMap(({ id }) => (id === "usgs" ? [] : id)).join(),
  };
  /** Leases lapse by the clock, so one taken an hour ahead clears those that a dead process left. */
  async function withStore(work, clock = systemClock) {
    const store = openSqliteStore({ directory: join(cwd, ".worldmon"), clock });
    return work(store).finally(() => store.close());
  }
  const recorded = () =>
    withStore(async ({ history }) => (await history.events.changesAfter(0, 10_000)).map(({ event }) => event));
  const lapseLeases = () => withStore(({ leases }) => leases.take("any", "test", 0), { now: () => Date.now() + HOUR });
  const eachOnce = quakes.map(({ id }) => `usgs-${id} 1`).sort();
  const expectEachOnce = async () =>
    expect((await recorded()).map(({ id, revision }) => `${id} ${revision}`).sort()).toEqual(eachOnce);
  return { gateway, cwd, env, recorded, lapseLeases, expectEachOnce };
}

test("kill -9 and a full disk during ingestion lose and double nothing", { timeout: 120_000 }, async () => {
  const { gateway, cwd, env, recorded, lapseLeases, expectEachOnce } = await setUp(1200);
  await recorded();

  const full = await startProcess([], { cwd, env, maxFileKb: 300 });
  await vi.waitFor(() => expect(full.output.stderr).toMatch(/"cause":"history\.db[^\n]*ingestion failed/), PATIENTLY);
  expect((await fetch(`${full.url}/healthz`)).status).toBe(200);
  await full.stop();
  await lapseLeases();

  // The catch-up cannot end before the kill.
  let hangs = true;
  gateway.answer("usgs.gov", ({ url }) =>
    hangs && Date.parse(`${url.searchParams.get("starttime")}Z`) < Date.now() - 6 * DAY
      ? new Promise(() => undefined)
      : undefined,
  );
  const killed = await startProcess([], { cwd, env: { ...env, WORLDMON_LOG_LEVEL: "debug" } });
  await vi.waitFor(() => expect(killed.output.stderr).toContain('"task":"usgs-earthquakes","outcome":"ok"'), PATIENTLY);
  await killed.stop("SIGKILL");
  await lapseLeases();
  const before = await recorded();
  expect(before.length).toBeGreaterThan(0);
  expect(before.length).toBeLessThan(1200);

  hangs = false;
  const last = await startProcess([], { cwd, env });
  await vi.waitFor(expectEachOnce, { ...PATIENTLY, interval: 200 });
  expect((await recorded()).slice(0, before.length)).toEqual(before);
  await vi.waitFor(async () => {
    const metrics = await (await fetch(`${last.url}/metrics`)).text();
    expect(metrics).toContain(`worldmon_ingest_revisions_total{task="usgs-earthquakes"} ${1200 - before.length}\n`);
    expect(metrics).toMatch(/worldmon_provider_calls_total\{[^}]*provider="usgs"/);
    expect(metrics).toContain('worldmon_fetch_age_seconds{feed="usgs/earthquakes"}');
  }, PATIENTLY);
  expect(await last.stop("SIGTERM")).toBe(0);
});

test("an ingestion thread that dies is started again", { timeout: 120_000 }, async () => {
  const { cwd, env, expectEachOnce } = await setUp(3);
  const logs = [];
  const app = await createApp({
    environment: env,
    sandbox: false,
    dataDir: join(cwd, ".worldmon"),
    timing: { ...defaultTiming, paced: false, background: false },
    log: createLog("info", { write: (line) => logs.push(line) }),
  });
  onTestFinished(() => app.close());
  const listen = vi.spyOn(Worker.prototype, "on");
  app.startIngestion();
  const [worker] = listen.mock.contexts;
  listen.mockRestore();
  await worker.terminate();
  await vi.waitFor(expectEachOnce, { ...PATIENTLY, interval: 200 });
  expect(logs).toEqual([expect.stringContaining("the ingestion thread died")]);
});

test("backfill loads a period once, and names the kinds that have no archive", { timeout: 60_000 }, async () => {
  const { gateway, cwd, env, recorded } = await setUp(0);
  const dayMs = Date.now() - (Date.now() % DAY) - 20 * DAY;
  gateway.answer("usgs.gov", catalogueOf([-1, 0, 1.9, 2].map((days) => quake(`d${days}`, dayMs + days * DAY))));
  const args = [
    "backfill",
    "--from",
    isoDate(dayMs),
    "--to",
    isoDate(dayMs + DAY),
    "--kinds",
    "Earthquake,airport_disruption",
  ];
  const first = await runCommand(args, { cwd, env });
  expect(first.code).toBe(0);
  expect(first.stdout).toContain("No provider keeps an archive of: AIRPORT_DISRUPTION.");
  expect(first.stdout).toContain("usgs-earthquakes: 2 of 2 reads, 2 new or revised events.");
  expect(first.stdout).toContain("emsc-earthquakes: skipped. switched off by WORLDMON_DISABLED_PROVIDERS.");
  expect((await recorded()).map(({ id, backfilled }) => [id, backfilled])).toEqual([
    ["usgs-d0", true],
    ["usgs-d1.9", true],
  ]);
  expect((await runCommand(args, { cwd, env })).stdout).toContain("usgs-earthquakes: nothing is missing.");
});

test.each([
  [[], "--from is required"],
  [["--from", "03/04/2026"], "Write it as YYYY-MM-DD"],
  [["--from", "2026-02-02", "--to", "2026-02-01"], "--to is before --from"],
  [["--from", "2026-02-02", "--kinds", "quakes"], '"quakes" is not a kind'],
  [["--from", "2999-01-01"], "--from is in the future"],
  [["--from", "2001-01-01"], "Raise WORLDMON_HISTORY_DAYS"],
])("backfill %j is refused", async (args, message) => {
  const { run } = await import("../../src/cli/commands/backfill.js");
  const environment = { WORLDMON_UPSTREAM_URL: "http://127.0.0.1:1" };
  await expect(run([...args, "--data-dir", temporaryDirectory()], environment)).rejects.toThrow(message);
});
