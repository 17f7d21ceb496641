import { expect, test } from "vitest";
import { compactTime } from "../../src/base/time.js";
import { MINUTE, NOW, sourceOf, startApi } from "../support/api.js";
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
