import { expect, test } from "vitest";
import { DAY, startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

const LIST = "seismology/list-earthquakes";

function published({ id, properties, geometry }) {
  const [longitude, latitude, depth] = geometry.coordinates;
  return {
    id,
    place: properties.place?.trim() ?? "",
    magnitude: properties.mag ?? undefined,
    depth_km: depth ?? undefined,
    location: { latitude, longitude },
    occurred_at: properties.time,
    source_url: properties.url,
    alert_level: properties.alert?.toUpperCase(),
    mmi: properties.mmi || undefined,
    tsunami_flag: properties.tsunami === 1,
    magnitude_type: properties.magType?.toLowerCase(),
  };
}

describeRecordings("usgs", () => {
  test.each([
    ["feed-all-week-700.json", 691],
    ["query-667-null-place.json", 667],
    ["query-null-mag.json", 3],
    ["query-null-depth-1904.json", 85],
    ["query-negative-mags.json", 109],
  ])("serves each earthquake of %s once, as published", async (file, count) => {
    const reply = recording("usgs", file);
    const expected = reply
      .json()
      .features.filter(({ properties }) => properties.type === "earthquake")
      .map(published)
      .sort((a, b) => b.occurred_at - a.occurred_at || (a.id < b.id ? -1 : 1));
    const { walk, upstream } = await startApi();
    upstream.answer("usgs.gov", reply);

    const range = { start: expected.at(-1).occurred_at, end: expected[0].occurred_at };
    expect(await walk(LIST, { ...range, page_size: 37 }, "earthquakes")).toEqual(expected);
    expect(expected).toHaveLength(count);
  });

  test("asks as the service documents, and reads no match as an empty, fresh list", async () => {
    const { ok, upstream } = await startApi();
    upstream.answer("usgs.gov", recording("usgs", "query-empty.json"));
    const start = Date.UTC(2019, 6, 6);

    const reply = await ok(LIST, { start, end: start + DAY - 1 });

    expect(reply).toMatchObject({ earthquakes: [], sources: [{ provider: "usgs", state: "FRESH" }] });
    const [{ url, headers }] = upstream.requests;
    expect(url.origin + url.pathname).toBe("https://earthquake.usgs.gov/fdsnws/event/1/query");
    expect(Object.fromEntries(url.searchParams)).toEqual({
      format: "geojson",
      starttime: "2019-07-06T00:00:00",
      endtime: "2019-07-07T00:00:00",
      orderby: "time",
      limit: "20000",
      eventtype: "earthquake",
    });
    expect(headers["user-agent"]).toMatch(/^worldmon\//);
  });

  test("passes on the reason of a plain-text error", async () => {
    const { call, upstream } = await startApi();
    upstream.answer("usgs.gov", recording("usgs", "error-400-over-limit.txt"));
    const { status, body } = await call(LIST, { start: 0, end: 1 });
    expect([status, body.message]).toEqual([503, expect.stringContaining("exceeds search limit")]);
  });
});
