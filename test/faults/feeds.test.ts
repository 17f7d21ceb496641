// Every registered feed meets every fault. A file in overrides/ adapts the suite to a feed, by the feed's id:
//   one, all        (body, request) => body: how to spoil one record and all records of its format
//   singleRecord    why "one bad record" cannot differ from "all records bad"
import { describe, expect, test } from "vitest";
import { allFeeds } from "../../src/providers/registry.js";
import { everyCredential, startApi } from "../support/api.js";
import { answerFromSamples } from "../support/samples.js";
import { FAULTS, spoil } from "./faults.js";

const overrides = Object.assign(
  {},
  ...Object.values(import.meta.glob("../providers/*/faults.ts", { eager: true, import: "default" })),
);

// A schema's complaint counts. A TypeError of ours, which is also called an unexpected reply, does not.
const NO_USABLE_RECORDS =
  /were unreadable|\b(no|without any) \w|empty body|unexpected reply \(\S+: (Invalid|Unrecognized)/;

const spoiling = (how) => (request) => {
  const reply = answerFromSamples(request);
  // Token requests carry no records.
  return request.headers["content-type"]?.includes("urlencoded") && request.body.includes("grant_type=")
    ? reply
    : { ...reply, body: how(reply.body, request) };
};

test("feed ids are unique and start with their provider's, and every override is of a feed", () => {
  const ids = allFeeds.map(({ id }) => id);
  expect(new Set(ids).size).toBe(ids.length);
  expect(allFeeds.filter(({ id, provider }) => !id.startsWith(`${provider.id}/`))).toEqual([]);
  expect(ids).toEqual(expect.arrayContaining(Object.keys(overrides)));
});

describe.each(allFeeds.map((feed) => [feed.id, feed]))("%s", (id, feed) => {
  const { one, all, singleRecord } = { ...spoil, ...overrides[id] };

  test.each([
    ...FAULTS,
    { name: "all records bad", kind: "unreadable", says: NO_USABLE_RECORDS, answer: spoiling(all) },
  ])("$name is a failure, and the last good copy stays", async ({ answer, kind, says, stalls }) => {
    const { app, clock, timing, upstream, logs } = await startApi({ env: everyCredential });
    const key = feed.probe(clock.now());
    const good = await app.feeds.read(feed, key, { waitMs: 60_000 });
    expect(good.failure).toBeUndefined();
    expect(good.snapshot.read).toBeGreaterThan(0);

    upstream.answer("", answer);
    if (stalls) timing.maxDeadlineMs = 25;
    const after = await app.feeds.read(feed, key, { maxAgeMs: 0, waitMs: 60_000 });

    expect(after.failure?.message ?? "").toMatch(says);
    if (kind) expect(after.failure.kind).toBe(kind);
    expect(after.snapshot).toBe(good.snapshot);
    expect(after.failure.message + logs.join("")).not.toMatch(/sandbox-[a-z]+_/);
  });

  test.skipIf(singleRecord)("one bad record is counted, and costs no other", async () => {
    const { load, upstream } = await startApi({ env: everyCredential });
    const good = await load(feed);
    expect(good.dropped ?? 0).toBe(0);

    upstream.answer("", spoiling(one));
    const { read, dropped } = await load(feed);

    expect(dropped).toBeGreaterThan(0);
    expect(read).toBeGreaterThanOrEqual(good.read - dropped);
  });

  test("with no credential it works, or names the setting and calls nobody", async () => {
    const { app, clock, upstream } = await startApi({ env: { WORLDMON_ENABLED_PROVIDERS: feed.provider.id } });
    const { snapshot, failure } = await app.feeds.read(feed, feed.probe(clock.now()), { waitMs: 60_000 });
    if (!feed.needs?.length) return expect(snapshot?.read, failure?.message).toBeGreaterThan(0);
    expect(failure).toMatchObject({ kind: "not_configured", message: expect.stringContaining(feed.needs[0].name) });
    expect(upstream.requests).toEqual([]);
  });
});
