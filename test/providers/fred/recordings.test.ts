import { expect, test } from "vitest";
import { fredLookup, fredSeries, observationsOf } from "../../../src/providers/fred/index.js";
import { startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

const day = (date) => Date.parse(date);
const keyed = { env: { FRED_API_KEY: "my-fred-key" } };

describeRecordings("fred", () => {
  test("with no key it reads the download, where a holiday is no price and a negative one is", async () => {
    const { load, upstream } = await startApi();
    upstream.answer("fredgraph.csv", recording("fred", "fredgraph-DCOILWTICO.csv"));

    const { value, dropped, dataAtMs } = await load(fredSeries, "DCOILWTICO");

    const values = (limit, end) => observationsOf(value, limit, undefined, day(end)).map(({ value }) => value);
    expect(values(2, "2025-06-30")).toEqual([66.66, 66.3]);
    expect(values(1, "2020-04-20")).toEqual([-36.98]);
    expect(observationsOf(value, 9, day("2015-07-03"), day("2015-07-03"))).toEqual([]);
    expect([dropped, dataAtMs]).toEqual([0, day("2025-06-30")]);
    const [{ url, headers }] = upstream.requests;
    expect(url.href).toBe("https://fred.stlouisfed.org/graph/fredgraph.csv?id=DCOILWTICO");
    expect(headers["user-agent"]).not.toMatch(/Mozilla/);
  });

  test.each([
    ["GDP", { title: "Gross Domestic Product", units: "Billions of Dollars", frequency: "quarterly" }],
    ["DHHNGSP", { title: "Henry Hub Natural Gas Spot Price", units: "Dollars per Million BTU", frequency: "daily" }],
  ])("with a key it reads the metadata of %s, and every value but the dots", async (id, facts) => {
    const { load, upstream } = await startApi(keyed);
    const observed = recording("fred", `observations-${id}.json`);
    upstream.answer("/series?", recording("fred", `series-${id}.json`));
    upstream.answer("/observations?", observed);

    const { value } = await load(fredLookup, id);

    expect(value).toMatchObject(facts);
    expect(observationsOf(value, 1000)).toEqual(
      observed
        .json()
        .observations.filter((row) => row.value !== ".")
        .map((row) => ({ atMs: day(row.date), value: Number(row.value) })),
    );
    expect(upstream.requests.map(({ url }) => url.href)).toEqual(
      ["", "/observations"].map(
        (path) => `https://api.stlouisfed.org/fred/series${path}?series_id=${id}&api_key=my-fred-key&file_type=json`,
      ),
    );
  });

  test("a 400 for an unknown series is an answer", async () => {
    const { load, upstream } = await startApi(keyed);
    upstream.answer("", recording("fred", "error-unknown-series.json"));
    expect((await load(fredLookup, "ABSENT")).value).toBeNull();
  });
});
