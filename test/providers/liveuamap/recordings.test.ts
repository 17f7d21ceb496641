import { expect, test } from "vitest";
import { sourceOf, startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

const LIST = "conflict/list-iran-events";
const env = { LIVEUAMAP_API_KEY: "map-key" };

describeRecordings("liveuamap", () => {
  test("reads a venue", async () => {
    const { ok, upstream } = await startApi({ env, now: 1519870000000 });
    upstream.answer("liveuamap", recording("liveuamap", "mpts-one-venue.json"));
    expect((await ok(LIST)).events).toEqual([
      {
        id: "21622240",
        title: expect.stringMatching(/^No decision on "absolute truce" - OSCE/),
        category: "speech",
        source_url: expect.stringContaining("http://liveuamap.com/en/2018/"),
        latitude: 53.90285,
        longitude: 27.5598,
        location_name: "Minsk",
        timestamp: 1519842540000,
        severity: "low",
      },
    ]);
    expect(upstream.requests[0].url.href).toBe(
      "https://a.liveuamap.com/api?a=mpts&resid=66&time=1519870000&count=100&key=map-key",
    );
  });

  test("a bad key, sent with status 200, is a failure", async () => {
    const { ok, upstream } = await startApi({ env });
    upstream.answer("liveuamap", recording("liveuamap", "error-bad-key.json"));
    expect(sourceOf(await ok(LIST), "liveuamap")).toMatchObject({
      state: "UNAVAILABLE",
      note: expect.stringContaining("Bad API key"),
    });
  });
});
