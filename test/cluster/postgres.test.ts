// Two serving and two ingesting processes on one real PostgreSQL. They are slow to start, so all faults share them.
import pg from "pg";
import { expect, onTestFinished, test, vi } from "vitest";
import { allProviders } from "../../src/providers/registry.js";
import { queryOnce, startPostgres } from "../../tools/postgres.js";
import { QUAKES_PATH } from "../support/access.js";
import { ALLOW_LOOPBACK } from "../support/alerts.js";
import { DAY, HOUR, MINUTE, queryOf, temporaryDirectory } from "../support/api.js";
import { startGateway } from "../support/gateway.js";
import { noPostgres } from "../support/postgres.js";
import { runCommand, startProcess } from "../support/process.js";
import { catalogueOf, quake } from "../support/quakes.js";
import { startReceiver } from "../support/receivers.js";
import { sharedClock } from "../support/shared-clock.js";

const [EVENTS, CHANGES] = ["list-events", "list-changes"].map((name) => `/api/events/v1/${name}`);
const SNAPSHOT = "/api/infrastructure/v1/record-baseline-snapshot";
const BASELINE = "/api/infrastructure/v1/get-temporal-baseline?type=news";
const eventually = (check) => vi.waitFor(check, { timeout: 90_000, interval: 100 });

async function startCluster() {
  const clock = sharedClock(temporaryDirectory());
  const [postgres, gateway, receiver] = await Promise.all([
    startPostgres(["fsync=off"]),
    startGateway(clock),
    startReceiver(),
  ]);
  onTestFinished(() => Promise.all([postgres.stop(), gateway.close()]));
  const quakes = [];
  gateway.answer("usgs.gov", catalogueOf(quakes));
  const envOf = (name) => ({
    ...clock.env,
    ...ALLOW_LOOPBACK,
    WORLDMON_DATABASE_URL: `${postgres.url}?application_name=${name}`,
    WORLDMON_UPSTREAM_URL: gateway.url,
    WORLDMON_INGEST: "earthquake",
    WORLDMON_RATE_LIMIT: "0",
    WORLDMON_DISABLED_PROVIDERS: allProviders.flatMap(({ id }) => (id === "usgs" ? [] : id)).join(),
  });
  const nodes = {};
  const start = async (name) => {
    nodes[name] = await startProcess(["--role", name.slice(0, -1)], { env: envOf(name) });
  };
  // All at once, on an empty database.
  const [{ stdout }] = await Promise.all([
    runCommand(["keys", "create", "--scopes", "read,write,alerts"], { env: envOf("keys") }),
    ...["api0", "api1", "ingest0", "ingest1"].map(start),
  ]);

  /** With a body it is a POST. */
  async function ask(name, path, body, headers) {
    const response = await fetch(nodes[name].url + path, {
      method: body ? "POST" : "GET",
      headers: { "content-type": "application/json", "x-api-key": stdout.trim(), ...headers },
      body: JSON.stringify(body),
    });
    return { status: response.status, body: await (path === "/metrics" ? response.text() : response.json()) };
  }

  /** Each page is asked of the other serving node. */
  async function walk(path, query, field) {
    const all = [];
    for (let page = 0, cursor = "", hasMore = true; hasMore; page++) {
      const { body } = await ask(`api${page % 2}`, `${path}?${queryOf({ ...query, page_size: 7, cursor })}`);
      expect(body).toHaveProperty(field);
      all.push(...body[field]);
      ({ cursor, has_more: hasMore } = body.pagination);
    }
    return all;
  }

  /** Gives the provider ten more earthquakes, and stops the ingester that records them halfway through its write. */
  async function inMidWrite(fault) {
    const blocker = new pg.Client(postgres.url).on("error", () => undefined);
    await blocker.connect();
    // A revision is written before its rows in the index.
    await blocker.query("BEGIN; LOCK worldmon.event_index IN EXCLUSIVE MODE");
    clock.advance(6 * MINUTE);
    for (let count = 0; count < 10; count++)
      quakes.push(quake(`q${quakes.length}`, clock.now() - MINUTE - count, { mag: 5 }));
    clock.advance(6 * MINUTE);
    const writer = await eventually(async () => {
      const waiting =
        "SELECT application_name FROM pg_stat_activity WHERE query LIKE 'INSERT INTO event_index%' AND wait_event_type = 'Lock'";
      return (await queryOnce(postgres.url, waiting))[0].application_name;
    });
    expect(writer).toMatch(/^ingest/);
    await fault(writer);
    await blocker.end();
    return writer;
  }

  return { clock, postgres, receiver, quakes, nodes, start, ask, walk, inMidWrite };
}

test.skipIf(noPostgres)(
  "kill -9, a freeze and a crash of PostgreSQL lose and double nothing",
  { timeout: 400_000 },
  async () => {
    const { clock, postgres, receiver, quakes, nodes, start, ask, walk, inMidWrite } = await startCluster();
    const terms = { name: "Plants", kinds: ["EARTHQUAKE"], sites: [{ lat: 10, lon: 20 }] };
    const channels = [{ type: "webhook", url: receiver.url }];
    expect((await ask("api0", "/api/alerts/v1/create-watchlist", { ...terms, channels })).status).toBe(200);
    const range = { kinds: "EARTHQUAKE", start: clock.now() - HOUR, end: clock.now() + 2 * HOUR };

    async function expectEachOnce() {
      const ids = quakes.map(({ id }) => `usgs-${id}`).sort();
      const idsOf = (records) => records.flatMap(({ event }) => event?.id ?? []).sort();
      const sent = () => new Map(receiver.requests.map(({ headers, json }) => [headers["webhook-id"], json.data]));
      await eventually(() => expect(idsOf([...sent().values()])).toEqual(ids));
      await eventually(async () => {
        expect(idsOf(await walk(CHANGES, { kinds: "EARTHQUAKE" }, "changes"))).toEqual(ids);
        expect((await walk(EVENTS, range, "events")).map(({ id }) => id).sort()).toEqual(ids);
        expect(idsOf(await walk("/api/alerts/v1/list-alerts", {}, "alerts"))).toEqual(ids);
      });
    }

    // Roles.
    for (const name of Object.keys(nodes))
      for (const probe of ["/healthz", "/readyz", "/metrics"]) expect((await ask(name, probe)).status).toBe(200);
    expect(await ask("ingest0", EVENTS)).toMatchObject({
      status: 404,
      body: { message: expect.stringContaining("role ingest") },
    });
    // The first start's catch-up would otherwise hold the lease.
    await eventually(async () => {
      const { body } = await ask(
        "api0",
        `${EVENTS}?${queryOf({ ...range, start: clock.now() - 7 * DAY + HOUR, end: clock.now() })}`,
      );
      expect(body.coverage).toMatchObject([{ complete: true }]);
    });

    // The active ingester is killed. Its leases are ended for it, as the freeze below shows that they lapse.
    const killed = await inMidWrite((name) => nodes[name].stop("SIGKILL"));
    const restarted = start(killed);
    await queryOnce(postgres.url, "UPDATE worldmon.leases SET expires_at = now()");
    await expectEachOnce();
    await restarted;

    // The active ingester freezes, with the history locked.
    const frozen = await inMidWrite((name) => nodes[name].child.kill("SIGSTOP"));
    await expectEachOnce();
    nodes[frozen].child.kill("SIGCONT");
    await eventually(() =>
      expect(nodes[frozen].output.stderr).toMatch(/"task":"usgs-earthquakes"[^\n]*PostgreSQL did not answer/),
    );
    await expectEachOnce();

    // PostgreSQL crashes, while samples are written too.
    const cached = `${QUAKES_PATH}?${queryOf({ start: range.start, end: range.start + HOUR })}`;
    const sample = (count) =>
      ask(
        `api${count % 2}`,
        SNAPSHOT,
        { updates: [{ type: "news", count }] },
        { "idempotency-key": `sample-${count}` },
      );
    const counts = Array.from({ length: 40 }, (_, index) => index + 1);
    let before;
    await inMidWrite(async () => {
      before = await ask("api0", cached);
      const writes = counts.map(sample);
      await Promise.race(writes);
      await postgres.crash();
      for (const { status } of await Promise.all(writes)) expect([200, 503]).toContain(status);
    });
    await eventually(async () => expect((await ask("api0", "/metrics")).body).toContain("worldmon_store_up 0\n"));
    expect((await ask("ingest1", "/readyz")).status).toBe(503);
    clock.advance(2000);
    expect(await ask("api0", cached)).toMatchObject({ status: 200, body: { earthquakes: before.body.earthquakes } });
    expect((await ask("api0", cached, undefined, { "x-api-key": "wm_wrong" })).status).toBe(401);
    const refusal = {
      status: 503,
      body: { error: "store_unavailable", message: expect.stringContaining("PostgreSQL") },
    };
    expect(await sample(1)).toEqual(refusal);
    expect(await ask("api1", "/api/alerts/v1/create-watchlist", terms)).toEqual(refusal);
    expect(await ask("api1", EVENTS)).toEqual(refusal);

    await postgres.restart();
    for (const name of Object.keys(nodes))
      await eventually(async () => expect((await ask(name, "/readyz")).status).toBe(200));
    for (const count of counts) expect((await sample(count)).status).toBe(200);
    expect((await ask("api1", BASELINE)).body.baseline).toMatchObject({ sample_count: 40, mean: expect.closeTo(20.5) });
    clock.advance(MINUTE);
    await expectEachOnce();

    // Every node gives the same pages, and the serving ones did no other work.
    const pages = await Promise.all(["api0", "api1"].map((name) => ask(name, `${EVENTS}?${queryOf(range)}`)));
    expect(pages[0].body.events).toHaveLength(30);
    expect(pages[1].body.events).toEqual(pages[0].body.events);
    const metrics = (await ask("api1", "/metrics")).body;
    expect(metrics).not.toMatch(/^worldmon_(ingest_runs|delivery_attempts)_total\{/m);
    expect(metrics).toContain('worldmon_kind_blind{kind="EARTHQUAKE"} 0\n');
    expect(metrics).toContain("worldmon_history_sequence 30\n");
    expect(await Promise.all(Object.values(nodes).map(({ stop }) => stop("SIGTERM")))).toEqual([0, 0, 0, 0]);
  },
);
