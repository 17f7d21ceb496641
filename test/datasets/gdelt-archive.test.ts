import { serialize } from "node:v8";
import { expect, test, vi } from "vitest";
import { compactTime } from "../../src/base/time.js";
import { unpackSnapshot } from "../../src/feeds/snapshot.js";
import { DAY, MINUTE, NOW, sourceOf, startApi, temporaryDirectory } from "../support/api.js";
import { eventRow, publishEvents } from "../support/event-files.js";

const GET = "intelligence/get-risk-scores";
const env = { WORLDMON_DISABLED_PROVIDERS: "ucdp,unhcr,world-bank,ioda,adsb-lol,opensky" };
const NEWEST = NOW - 5 * MINUTE;
const isNewest = ({ url }) => url.href.includes(compactTime(NEWEST));

test("a new file that the main host still denies is read from the mirror", async () => {
  const { ok, upstream } = await startApi({ env });
  publishEvents(upstream, { [NEWEST]: [eventRow(), eventRow(), eventRow()] });
  upstream.fail((request) => isNewest(request) && request.url.host === "data.gdeltproject.org", 404);
  expect(sourceOf(await ok(GET), "gdelt").data_at).toBe(NEWEST);
});

test("a file that is announced but served nowhere is noted", async () => {
  const { ok, upstream } = await startApi({ env });
  upstream.fail(isNewest, 404);
  expect(sourceOf(await ok(GET), "gdelt")).toMatchObject({
    data_at: NEWEST - 15 * MINUTE,
    note: expect.stringContaining("Newer files are announced, but not served yet"),
  });
});

// NOW is 12:20. The first read fetches whole 6-hour blocks from 12:00 the day before to 12:15: 98 files.
// A day later, the archive spans 96 more.
async function twoDaysOfFiles() {
  const dataDir = temporaryDirectory();
  const { ok, app, clock, close } = await startApi({ env, dataDir });
  const writes = vi.spyOn(app.store.archive, "write");
  await ok(GET);
  clock.advance({ days: 1 });
  const { note } = sourceOf(await ok(GET), "gdelt");
  await close();
  const blocks = new Map(writes.mock.calls.filter(([name]) => name.startsWith("feed:gdelt/events")));
  return { dataDir, blocks, note };
}

async function restart(dataDir) {
  const api = await startApi({ env, dataDir, now: NOW + DAY });
  api.upstream.failAllWith(503);
  return { store: api.app.store, note: async () => sourceOf(await api.ok(GET), "gdelt").note };
}

test("the archive does not depend on the cache, and counts the files that it has lost", async () => {
  const { dataDir, blocks, note } = await twoDaysOfFiles();
  expect(note).toContain("(194 of 194 15-minute files)");

  const after = await restart(dataDir);
  vi.spyOn(after.store.cache, "read").mockResolvedValue(undefined);
  const [oldest] = [...blocks.keys()].sort();
  await after.store.archive.write(oldest, Buffer.from("damaged"), NOW + 9 * DAY);
  expect(await after.note()).toContain("(170 of 194 15-minute files)");
});

test("blocks that format 1 kept in the cache are read, and moved to the archive", async () => {
  const { blocks } = await twoDaysOfFiles();
  const { store, note } = await restart(undefined);
  for (const [name, bytes] of blocks)
    await store.cache.write(name, serialize(unpackSnapshot(bytes)), "shared", NOW + 9 * DAY);

  expect(await note()).toContain("(194 of 194 15-minute files)");
  for (const name of blocks.keys()) expect(await store.archive.read(name)).toBeDefined();
});
