import { expect, test } from "vitest";
import { worldBankHistory, worldBankLatest, worldBankLookup } from "../../../src/providers/world-bank/index.js";
import { startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

const GDP = "NY.GDP.MKTP.CD";

describeRecordings("world-bank", () => {
  test("gives each economy's latest year that has a value, and no aggregate", async () => {
    const reply = recording("world-bank", "indicator-gdp-all-2022-2024.json");
    const { load, upstream } = await startApi();
    upstream.answer("", reply);

    const { value, dropped } = await load(worldBankLatest, GDP);

    // The reply has 49 aggregates of three years each, then the economies, each newest first. JG is not in ISO 3166.
    const rows = reply
      .json()[1]
      .slice(49 * 3)
      .filter((row) => row.value !== null);
    const latest = Object.fromEntries(rows.reverse().map((row) => [row.country.id, [Number(row.date), row.value]]));
    expect(Object.fromEntries(value.map((row) => [row.countryCode, [row.year, row.value]]))).toEqual(latest);
    expect(value.map((row) => row.countryCode)).toEqual(expect.arrayContaining(["NA", "XK"]));
    expect(dropped).toBe(0);
    expect(upstream.requests[0].url.href).toBe(
      `https://api.worldbank.org/v2/country/all/indicator/${GDP}?format=json&per_page=20000&mrnev=1`,
    );
  });

  test("keeps to the year asked, even if the Bank sends others", async () => {
    const { load, upstream } = await startApi();
    upstream.answer("", recording("world-bank", "indicator-population-3-countries.json"));
    const { value } = await load(worldBankLookup, { indicator: "SP.POP.TOTL", year: 2006 });
    expect(value.map((row) => [row.countryCode, row.year])).toEqual([
      ["AL", 2006],
      ["GE", 2006],
      ["MN", 2006],
    ]);
    expect(value[0]).toMatchObject({ countryName: "Albania", indicatorName: "Population, total", value: 2992547 });
    expect(upstream.requests[0].url.searchParams.get("date")).toBe("2006");
  });

  test("gives one country's years, oldest first", async () => {
    const [meta, rows] = recording("world-bank", "indicator-population-3-countries.json").json();
    const { load, upstream } = await startApi();
    upstream.answer("/country/AL/", { body: JSON.stringify([meta, rows.slice(0, 3)]) });
    const { value } = await load(worldBankHistory, { indicator: "SP.POP.TOTL", country: "AL" });
    expect(value.map((row) => [row.year, row.value])).toEqual([
      [2005, 3011487],
      [2006, 2992547],
      [2007, 2970017],
    ]);
  });

  test.each([
    ["error-invalid-value.json", null],
    ["empty-no-match.json", []],
    ["indicator-population-regions.json", []],
  ])("reads %s as %j", async (file, expected) => {
    const { load, upstream } = await startApi();
    upstream.answer("", recording("world-bank", file));
    expect((await load(worldBankLookup, { indicator: GDP })).value).toEqual(expected);
  });
});
