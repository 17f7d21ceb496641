import { expect, onTestFinished, test } from "vitest";
import { Event_Kind as Kind, Event_Status as Status } from "../../gen/worldmon/events/v1/event_pb.js";
import { createLog } from "../../src/base/log.js";
import { createSandboxApp } from "../../src/cli/sandbox-app.js";
import { isSpell } from "../../src/sandbox/sample.js";
import { DAY, HOUR, NOW, queryOf, temporaryDirectory, testClock } from "../support/api.js";

// Military activity is raised on some days only, so the history starts on one of those.
let now = NOW;
while (!isSpell("exercise", now - 2 * DAY)) now += DAY;

async function start(clock, dataDir, days) {
  const logs = [];
  const log = createLog("warn", { write: (line) => logs.push(line) });
  const environment = { WORLDMON_SANDBOX_DAYS: String(days), WORLDMON_RATE_LIMIT: "0" };
  const app = await createSandboxApp({ environment, sandbox: true, dataDir, clock, log });
  const url = await app.listen("127.0.0.1", 0);
  let closed;
  const close = () => (closed ??= app.close());
  onTestFinished(close);
  const get = async (path, fields) => (await fetch(`${url}/api/${path}?${queryOf(fields)}`)).json();
  return { app, logs, close, get };
}

test("the sandbox has a past for every kind, and tops it up after a restart", { timeout: 120_000 }, async () => {
  const [clock, dataDir] = [testClock(now), temporaryDirectory()];
  const first = await start(clock, dataDir, 2);
  const changes = (await first.app.store.history.events.changesAfter(0, 100_000)).map(({ event }) => event);
  const past = changes.filter(({ recordedAt }) => recordedAt === BigInt(now - 2 * DAY));
  expect(new Set(past.map(({ kind }) => Kind[kind]))).toEqual(
    new Set(first.app.ingestion.kinds.map(({ kind }) => Kind[kind])),
  );
  const revised = new Set(changes.filter(({ revision }) => revision > 1).map(({ status }) => Status[status]));
  expect(revised).toEqual(new Set(["ACTIVE", "ENDED", "RETRACTED"]));
  const asOf = { as_of: now - 12 * HOUR, min_severity: "MODERATE" };
  const { events } = await first.get("events/v1/list-events", asOf);
  expect(events).not.toEqual([]);
  await first.close();

  clock.advance({ hours: 7 });
  const second = await start(clock, dataDir, 2);
  expect((await second.get("events/v1/list-events", asOf)).events).toEqual(events);
  const kinds = second.app.ingestion.kinds.map(({ kind }) => Kind[kind]);
  const { coverage } = await second.get("events/v1/list-events", { start: now - 2 * DAY, kinds });
  expect(coverage.flatMap(({ gaps }) => gaps)).toEqual([]);
  expect([...first.logs, ...second.logs]).toEqual([]);
});

test("the days between those on which events are read have points too", { timeout: 120_000 }, async () => {
  const { get } = await start(testClock(now), undefined, 3);
  for (const ids of ["risk/SD", "chokepoint/hormuz", "posture/european", "quote/AAPL", "coin/bitcoin"]) {
    const { points } = await get("history/v1/get-series", { ids, start: now - 4 * DAY, end: now + 1 });
    expect(points.map(({ at }) => (now - at) / DAY)).toEqual([3, 2, 1, 0]);
  }
});
