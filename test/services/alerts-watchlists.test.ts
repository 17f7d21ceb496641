import { join } from "node:path";
import { createGrpcTransport } from "@connectrpc/connect-node";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { AlertsService } from "../../gen/worldmon/alerts/v1/alerts_pb.js";
import { run as backup } from "../../src/cli/commands/backup.js";
import { run as keys } from "../../src/cli/commands/keys.js";
import { run as restore } from "../../src/cli/commands/restore.js";
import { issueKey } from "../support/access.js";
import {
  ALERTS,
  CREATE,
  DELETE,
  GET,
  LIST,
  PREVIEW,
  RESEND,
  ROTATE,
  startAlerts,
  TEST,
  UPDATE,
  webhook,
} from "../support/alerts.js";
import { DAY, NOW, queryOf, temporaryDirectory } from "../support/api.js";
import { eventAt } from "../support/events.js";

const SITE = { name: "Hidden plant", lat: 10, lon: 10 };
const SLACK = { type: "slack", url: "http://127.0.0.1:1/services/slack-token" };
const quake = (id) => eventAt(id, { at: NOW, where: [10, 10] });
const environment = { WORLDMON_UPSTREAM_URL: "http://127.0.0.1:1" };
const scopes = ["read", "alerts"];

/** Silences a command, and gives a function for the last line that it printed. */
function lastPrinted() {
  const [log] = ["log", "error"].map((name) => vi.spyOn(console, name).mockImplementation(() => undefined));
  onTestFinished(() => vi.restoreAllMocks());
  return () => log.mock.lastCall[0];
}

test("a secret is shown once, and a Slack address never", async () => {
  const { watch, ok, logs, history } = await startAlerts();
  const made = await watch({ sites: [SITE], channels: [webhook(), SLACK] });
  const { id, channels } = made;
  expect(channels[0].secret).toMatch(/^whsec_[\w+/]{43}=$/);
  const read = await ok(GET, { id });
  const later = [read, await ok(LIST), await ok(UPDATE, { ...read.watchlist, name: "Sent back" })];
  expect(JSON.stringify([later, await ok(TEST, { watchlist_id: id }), logs])).not.toMatch(/whsec_|slack-token/);
  expect(JSON.stringify(made)).not.toContain("slack-token");

  const { channel } = await ok(ROTATE, { watchlist_id: id });
  expect(channel.secret).not.toBe(channels[0].secret);
  expect((await history.alerts.watchlist("local", id)).channels).toMatchObject([
    { id: channels[0].id, secret: channel.secret, previousSecret: { secret: channels[0].secret, untilMs: NOW + DAY } },
    { address: SLACK.url },
  ]);
});

test("an update replaces what it gives, keeps the rest, and is refused at an old version", async () => {
  const { url, watch, ok, call } = await startAlerts();
  const { id } = await watch({ kinds: ["FLOOD"], min_severity: "SEVERE", sites: [SITE], channels: [webhook()] });
  await ok(TEST, { watchlist_id: id });
  const replies = await Promise.all(["A", "B"].map((name) => call(UPDATE, { id, version: 1, name })));
  expect(replies.map(({ status, body }) => [status, body.error]).sort()).toEqual([
    [200, undefined],
    [409, "version_conflict"],
  ]);
  const stale = createGrpcTransport({ baseUrl: url }).unary(
    AlertsService.method.deleteWatchlist,
    ...[undefined, undefined, undefined],
    { id, version: 1 },
  );
  await expect(stale).rejects.toThrow("[aborted]");
  const { watchlist } = await ok(UPDATE, { id, version: 2, clear: ["kinds", "channels"] });
  expect(watchlist).toMatchObject({ version: 3, kinds: [], min_severity: "SEVERE", sites: [SITE], channels: [] });
  expect((await ok(ALERTS)).alerts).toMatchObject([{ deliveries: [{ state: "CANCELLED" }] }]);
  await ok(DELETE, { id });
  expect([(await ok(LIST)).watchlists, (await ok(ALERTS)).alerts]).toEqual([[], []]);
});

test("a repeated write is done once, and shows no secret but its own", async () => {
  const api = await startAlerts();
  const [mine, theirs] = [await issueKey(api, { scopes }), await issueKey(api, { scopes })];
  const once = (name, fields, key, { headers } = mine) =>
    api.call(name, fields, { ...headers, "idempotency-key": key });
  const request = { name: "Plants", channels: [webhook()] };
  const [first, second] = await Promise.all([once(CREATE, request, "1"), once(CREATE, request, "1")]);
  expect(second.body).toEqual(first.body);
  const { id, channels } = first.body.watchlist;
  expect(JSON.stringify((await once(CREATE, request, "1", theirs)).body)).not.toContain(channels[0].secret);
  expect((await once(CREATE, { name: "Other" }, "1")).body.message).toContain("different request");
  for (const [name, fields] of [
    [UPDATE, { id, version: 1, name: "Ports" }],
    [TEST, { watchlist_id: id }],
    [ROTATE, { watchlist_id: id }],
  ]) {
    const { status, body } = await once(name, fields, name);
    expect([status, (await once(name, fields, name)).body]).toEqual([200, body]);
  }
  expect((await once(CREATE, request, "1")).body.watchlist.channels[0].secret).toBe("");
  expect((await api.ok(ALERTS, {}, mine.headers)).alerts).toHaveLength(1);
  for (const _ of [1, 2]) expect((await once(DELETE, { id }, "5")).status).toBe(200);
});

test.each([
  [{ sites: [SITE, { name: "Oslo", lat: 100, lon: 60 }] }, /^sites\[1\] \("Oslo"\): .*swapped/],
  [{ sites: [{ name: "Nowhere" }] }, /^sites\[0\].*Give it lat and lon/],
  [{ sites: [{ place: "Xyzzyville" }] }, /^sites\[0\]: .*Xyzzyville/],
  [{ conditions: [{ series: "risk/SD" }] }, /^conditions\[0\]: .*above or below/],
  [{ conditions: [{ series: "rsk/SD", above: 1 }] }, /nearest is risk\/SD/],
  [{ channels: [{ type: "webhook", url: "http://example.org/" }] }, /^channels\[0\].url must use https/],
  [{ channels: [{ type: "email", url: "ops@example.org" }] }, /takes to and not url/],
  [{ channels: [webhook(), webhook()] }, /same as channels\[0\]/],
])("%j is refused, and nothing is saved", async (fields, message) => {
  const { call, ok } = await startAlerts();
  const { status, body } = await call(CREATE, { name: "Plants", ...fields });
  expect([status, body.message, (await ok(LIST)).watchlists]).toEqual([400, expect.stringMatching(message), []]);
});

test("a watchlist that cannot alert as its owner may think comes with warnings", async () => {
  const { ok } = await startAlerts({ env: { WORLDMON_INGEST: "off" } });
  const { warnings } = await ok(CREATE, { name: "Plants", kinds: ["FLOOD"] });
  expect(warnings.join("\n")).toMatch(/anywhere.*\nNo provider gives FLOOD.*\nWORLDMON_INGEST is off.*\n.*no channel/);
});

describe("limits", () => {
  test("10,000 sites fit, and a key's totals are enforced", async () => {
    const { watch, call, record, raised, history } = await startAlerts();
    const sites = Array.from({ length: 10_000 }, (_, at) => ({ lat: (at % 100) - 50, lon: Math.floor(at / 100) }));
    const { id, site_count } = await watch({ sites });
    await record(quake("a"));
    expect([site_count, await raised()]).toMatchObject([10_000, [{ sites: [{ name: "10, 10" }] }]]);

    const stored = await history.alerts.watchlist("local", id);
    const channels = Array.from({ length: 200 }, (_, at) => ({ id: `c${at}`, type: "slack", address: "" }));
    const full = { ...stored, watchlist: { ...stored.watchlist, siteCount: 50_000 }, vertices: 499_999, channels };
    const refusal = async (fields) => (await call(CREATE, { name: "More", ...fields })).body.message;
    await history.alerts.write((writer) => writer.save(full));
    expect(await refusal({ sites: [SITE] })).toContain("50000 sites, and this would make 50001");
    expect(await refusal({ channels: [webhook()] })).toContain("200 channels");
    await history.alerts.write((writer) => writer.save({ ...full, watchlist: stored.watchlist }));
    const geometry = '{"type":"LineString","coordinates":[[0,0],[1,1]]}';
    expect(await refusal({ sites: [{ geometry }] })).toContain("500000 vertices, and this would make 500001");
    await history.alerts.write(async (writer) => {
      for (let at = 1; at < 100; at++)
        await writer.save({ ...stored, watchlist: { ...stored.watchlist, id: `w${at}`, siteCount: 0 } });
    });
    expect(await refusal({})).toContain("100 watchlists");
  });

  test("a key sends 60 tests a minute", async () => {
    const { watch, call } = await startAlerts();
    const { id } = await watch({});
    const replies = await Promise.all(Array.from({ length: 61 }, () => call(TEST, { watchlist_id: id })));
    expect(replies.filter(({ status }) => status !== 200)).toMatchObject([{ status: 429 }]);
  });
});

test("to another key, a watchlist is just like one that was deleted: on every route, export, watch and tool", async () => {
  const api = await startAlerts();
  const [owner, other] = [await issueKey(api, { scopes }), await issueKey(api, { scopes })];
  const { id, channels } = await api.watch({ sites: [SITE], channels: [webhook()] }, owner.headers);
  await api.record(quake("a"));
  const [alert] = await api.raised(owner.headers);
  const operations = api.app.operations.filter(
    ({ domain, method }) => domain === "alerts" || method.input.field.watchlistId,
  );
  const fieldsFor = ({ name, method: { input } }) => ({
    ...(input.field.watchlistId && { watchlist_id: id }),
    ...(input.field.id && { id: name === RESEND ? alert.id : id }),
    ...(input.field.version && { version: 1 }),
    ...(input.field.channelId && { channel_id: channels[0].id }),
    ...(input.field.text && { text: "name,lat,lon\nA,1,1" }),
  });
  const firstChunk = async (path, options) => {
    const response = await fetch(api.url + path, options);
    const reader = response.body.getReader();
    const text = Buffer.from((await reader.read()).value ?? []).toString();
    await reader.cancel();
    return `${response.status} ${text}`;
  };
  async function everyAnswer({ headers }, tried) {
    const answers = [];
    for (const operation of tried) {
      const fields = fieldsFor(operation);
      const { status, body } = await api.call(operation.name, fields, headers);
      answers.push(`${operation.name} ${status} ${JSON.stringify(body)}`);
      const params = { name: operation.name.replaceAll(/[/-]/g, "_"), arguments: fields };
      const tool = await fetch(`${api.url}/mcp?tools=all`, {
        method: "POST",
        headers: { ...headers, "content-type": "application/json", accept: "application/json, text/event-stream" },
        body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params }),
      });
      answers.push(`${operation.name} tool ${await tool.text()}`);
      if (operation.route.verb !== "GET") continue;
      for (const accept of ["text/csv", "application/x-ndjson", "application/geo+json", "text/event-stream"]) {
        const path = `${operation.route.path}?${queryOf(fields)}`;
        answers.push(`${operation.name} ${accept} ${await firstChunk(path, { headers: { ...headers, accept } })}`);
      }
    }
    return answers;
  }

  // The owner asks first, so that anything shared would be there to leak.
  const reads = operations.filter(({ route, name }) => route.verb === "GET" || name === PREVIEW);
  const own = (await everyAnswer(owner, reads)).join("\n");
  for (const form of ["text/csv", "text/event-stream"]) expect(own).toContain(`${ALERTS} ${form} 200`);
  expect(own).toMatch(/get-watchlist tool [^\n]*(\n[^\n]*)?Hidden plant/);
  const named = operations.filter(({ name }) => name !== CREATE && name !== "alerts/read-sites");
  const whileItExists = await everyAnswer(other, named);
  expect(whileItExists.join()).not.toMatch(/Hidden plant|Plants/);
  expect(whileItExists.filter((answer) => /^\S+ \d/.test(answer) && !/^\S+ 404/.test(answer))).toEqual([
    expect.stringContaining(`${LIST} 200 {"watchlists":[]`),
  ]);
  expect((await api.ok(ALERTS, {}, other.headers)).alerts).toEqual([]);
  expect((await api.ok(ALERTS, {}, owner.headers)).alerts).toEqual([alert]);
  await api.ok(DELETE, { id, version: 1 }, owner.headers);
  expect(await everyAnswer(other, named)).toEqual(whileItExists);
});

test("only a key with the scope, or one from the environment, may keep watchlists", async () => {
  const api = await startAlerts({ env: { WORLDMON_API_KEYS: "a-long-configured-key" }, allowAnonymousRead: true });
  const released = await issueKey(api, { scopes: ["read", "write", "ai"] });
  const statusFor = async (headers) => (await api.call(LIST, {}, headers)).status;
  const all = [released.headers, {}, { "x-api-key": "a-long-configured-key" }];
  expect(await Promise.all(all.map(statusFor))).toEqual([403, 401, 200]);
});

test("watchlists follow a transfer from the keyless user, and then every rotation", async () => {
  const [printed, dataDir] = [lastPrinted(), temporaryDirectory()];
  const command = (...args) => keys([...args, "--data-dir", dataDir], environment).then(printed);
  const { watch, call, ok } = await startAlerts({ dataDir, clock: { now: Date.now }, timing: { keysKeptMs: 0 } });
  const { id } = await watch({});
  await ok(TEST, { watchlist_id: id });
  const alertsOf = async (key) => {
    const { status, body } = await call(ALERTS, { watchlist_id: id }, { "x-api-key": key });
    return body.alerts?.length ?? status;
  };
  const first = await command("create", "--scopes", "alerts");
  expect(await alertsOf(first)).toBe(404);
  await expect(command("transfer", "local", "0123456789ab")).rejects.toThrow("Nothing was moved");
  expect(await command("transfer", "local", first)).toBe("Moved 1 watchlist.");
  const second = await command("rotate", first, "--overlap", "1h");
  const third = await command("rotate", second);
  expect([await alertsOf(first), await alertsOf(second), await alertsOf(third)]).toEqual([1, 401, 1]);
});

test("a restore brings back watchlists, alerts and the outbox, and sends nothing again", async () => {
  lastPrinted();
  const [from, to, file] = [temporaryDirectory(), temporaryDirectory(), join(temporaryDirectory(), "backup.json")];
  const before = await startAlerts({ dataDir: from });
  const { id, channels } = await before.watch({ sites: [SITE], channels: [webhook()] });
  const take = ({ history }) => history.outbox.take(new Map([[channels[0].id, 9]]), DAY);
  await before.record(quake("sent"));
  await before.raised();
  const [sent] = await take(before);
  await before.history.outbox.settle([{ id: sent.id, state: "delivered", attempt: { atMs: NOW, error: "" } }]);
  await before.record(quake("waiting"));
  await before.raised();
  await backup([file, "--data-dir", from], environment);
  await restore([file, "--data-dir", to], environment);

  const after = await startAlerts({ dataDir: to, clock: before.clock });
  await after.runJobs();
  expect(await after.ok(GET, { id })).toEqual(await before.ok(GET, { id }));
  expect(await after.ok(ALERTS)).toEqual(await before.ok(ALERTS));
  expect(await take(after)).toMatchObject([
    { alerts: [{ event: { id: "waiting" } }], channel: { secret: channels[0].secret } },
  ]);

  // What the old server raised after the backup is raised again under the same ids.
  const latest = async (api) => {
    await api.record(quake("since"));
    const alert = (await api.raised()).at(-1);
    return [alert.event.id, alert.id, alert.deliveries[0].id];
  };
  expect(await latest(after)).toEqual(await latest(before));
});

test("sending again is a new delivery, and retention removes only alerts that wait for none", async () => {
  const { watch, record, raised, ok, history } = await startAlerts();
  await watch({ sites: [SITE] });
  const { id } = await watch({ sites: [SITE], channels: [webhook()] });
  await record(quake("a"));
  const alert = (await raised()).find(({ watchlist_id }) => watchlist_id === id);
  const { deliveries } = (await ok(RESEND, { id: alert.id })).alert;
  expect(new Set(deliveries.map((delivery) => delivery.id)).size).toBe(2);
  await history.removeBefore(NOW + DAY);
  expect((await ok(ALERTS)).alerts).toMatchObject([{ id: alert.id }]);
  expect(await history.alerts.states(["event:a"])).toEqual([]);
});
