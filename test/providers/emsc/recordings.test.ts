import { expect, test } from "vitest";
import { sourceOf, startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

const LIST = "seismology/list-earthquakes";
const range = { start: Date.UTC(2026, 8, 4), end: Date.UTC(2026, 9, 5) };

describeRecordings("emsc", () => {
  test("stands in for USGS with the published values, depth downwards", async () => {
    const reply = recording("emsc", "query-pyrenees-2026.json");
    const { walk, upstream } = await startApi();
    upstream.fail("usgs.gov");
    upstream.answer("seismicportal.eu", reply);

    const quakes = await walk(LIST, { ...range, page_size: 4 }, "earthquakes");

    expect(quakes).toHaveLength(11);
    expect(quakes).toMatchObject(
      reply.json().features.map(({ id, properties }) => ({
        id,
        place: properties.flynn_region,
        magnitude: properties.mag,
        depth_km: properties.depth,
        location: { latitude: properties.lat, longitude: properties.lon },
        occurred_at: Date.parse(properties.time),
      })),
    );
    const [{ url }] = upstream.requestsTo("seismicportal.eu");
    expect(url.origin + url.pathname).toBe("https://www.seismicportal.eu/fdsnws/event/1/query");
    expect(Object.fromEntries(url.searchParams)).toMatchObject({ format: "json", limit: "20000" });
  });

  test("reads a 204 as no match", async () => {
    const { ok, upstream } = await startApi();
    upstream.fail("usgs.gov");
    upstream.answer("seismicportal.eu", recording("emsc", "empty-204.txt"));
    const reply = await ok(LIST, { start: range.start, end: range.start + 1 });
    expect([reply.earthquakes, sourceOf(reply, "emsc").state]).toEqual([[], "FRESH"]);
  });
});
