import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { allSettings, createApp } from "../../src/app.js";
import { createLog } from "../../src/base/log.js";
import { defaultTiming } from "../../src/base/timing.js";
import { loadFeed } from "../../src/feeds/load.js";
import { allProviders } from "../../src/providers/registry.js";
import { startGateway } from "./gateway.js";

/** A Wednesday, in the middle of the day in UTC. */
export const NOW = Date.UTC(2026, 9, 14, 12, 20);
export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Every provider configured and switched on, with credentials that are easy to search for. */
export const everyCredential = {
  ...Object.fromEntries(
    allSettings.filter((setting) => setting.sandboxValue).map(({ name, sandboxValue }) => [name, sandboxValue]),
  ),
  WORLDMON_ENABLED_PROVIDERS: allProviders
    .filter((provider) => provider.offByDefault)
    .map(({ id }) => id)
    .join(),
};

export function testClock(now = NOW) {
  let nowMs = new Date(now).getTime();
  return {
    now: () => nowMs,
    advance({ days = 0, hours = 0, minutes = 0, seconds = 0, ms = 0 }) {
      nowMs += days * DAY + hours * HOUR + minutes * MINUTE + seconds * 1000 + ms;
    },
  };
}

export function temporaryDirectory() {
  const directory = mkdtempSync(join(tmpdir(), "worldmon-"));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

/**
 * A real server on loopback, with a clock that stands still, no keys, no rate limit, and every provider behind `upstream`.
 * It stops when the test ends. Options: now, clock, env, sandbox, dataDir, timing, domains, kinds, upstream,
 * allowAnonymous, wrapTransport, and ingest, which starts background ingestion.
 */
export async function startApi(options = {}) {
  const clock = options.clock ?? testClock(options.now);
  const upstream = options.upstream ?? (await startGateway(clock));
  // Long waits, so that a busy machine cannot change an answer. A test of a time limit shortens its own.
  const timing = {
    ...defaultTiming,
    coldWaitMs: 60_000,
    refreshWaitMs: 60_000,
    retryDelayMs: 0,
    paced: false,
    background: false,
    ...options.timing,
  };
  const logs = [];
  const app = await createApp({
    environment: { WORLDMON_UPSTREAM_URL: upstream.url, WORLDMON_RATE_LIMIT: "0", ...options.env },
    allowAnonymous: options.allowAnonymous,
    allowAnonymousRead: options.allowAnonymousRead,
    sandbox: options.sandbox ?? false,
    dataDir: options.dataDir,
    domains: options.domains,
    kinds: options.kinds,
    wrapTransport: options.wrapTransport,
    log: createLog("debug", { write: (line) => logs.push(line) }),
    clock,
    timing,
  });
  const url = await app.listen("127.0.0.1", 0);
  if (options.ingest) app.startIngestion();
  let closed;
  const close = () => {
    closed ??= app.close();
    return closed;
  };
  onTestFinished(async () => {
    await close();
    if (!options.upstream) await upstream.close();
  });

  /** Calls `domain/operation` with its own verb. Gives `{ status, headers, body }`. */
  async function call(name, fields = {}, headers = {}) {
    const { route } =
      app.operations.find((operation) => operation.name === name) ?? expect.unreachable(`no operation ${name}`);
    const response = await (route.verb === "GET" || route.verb === "DELETE"
      ? fetch(`${url}${route.path}?${queryOf(fields)}`, { method: route.verb, headers })
      : fetch(url + route.path, {
          method: route.verb,
          headers: { "content-type": "application/json", ...headers },
          body: JSON.stringify(fields),
        }));
    return { status: response.status, headers: response.headers, body: await response.json() };
  }

  /** The body of a reply that must be a 200. */
  async function ok(name, fields = {}, headers = {}) {
    const { status, body } = await call(name, fields, headers);
    expect(
      status,
      `${name}: ${body.message} ${status === 500 ? logs.findLast((line) => line.includes('"error"')) : ""}`,
    ).toBe(200);
    return body;
  }

  /** Follows the cursor to the end, and gives every record of the list `field`. */
  async function walk(name, fields, field) {
    const records = [];
    let cursor = "";
    do {
      const page = await ok(name, { ...fields, cursor });
      records.push(...page[field]);
      cursor = page.pagination.has_more ? page.pagination.cursor : "";
    } while (cursor);
    return records;
  }

  /** Runs one adapter, past every cache. Gives `{ value, read, dropped, ... }` or throws its Failure. */
  const load = (feed, key = feed.probe(clock.now()), previous = undefined) =>
    loadFeed(feed, key, previous === undefined ? undefined : { value: previous }, app);

  return { app, url, clock, timing, upstream, logs, call, ok, walk, load, close };
}

export function queryOf(fields) {
  if (typeof fields === "string") return fields;
  const pairs = Object.entries(fields).flatMap(([name, value]) =>
    value === undefined ? [] : [value].flat().map((item) => [name, String(item)]),
  );
  return new URLSearchParams(pairs).toString();
}

export function sourceOf(reply, provider) {
  return reply.sources.find((source) => source.provider === provider);
}
