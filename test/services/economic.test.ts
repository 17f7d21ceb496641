import { describe, expect, test } from "vitest";
import {
  GetEnergyCapacityRequestSchema,
  GetEnergyPricesRequestSchema,
} from "../../gen/worldmon/economic/v1/economic_pb.js";
import { ruleOf } from "../../src/api/fields.js";
import { ENERGY_COMMODITIES, ENERGY_SOURCES } from "../../src/reference/energy.js";
import { json, text } from "../../src/sandbox/sample.js";
import { sourceOf, startApi } from "../support/api.js";
import { dailyChart } from "../support/charts.js";

const csv = (...lines) => text(`${lines.join("\r\n")}\r\n`, "text/csv");

describe("macro series", () => {
  const GET = "economic/get-macro-series";
  const gdp = csv("observation_date,GDP", "2025-01-01,1", "2025-04-01,2", "2025-07-01,3", "2025-10-01,4");

  test.each([
    [{ limit: 2 }, ["2025-Q3", "2025-Q4"]],
    [{ start: Date.UTC(2025, 3, 1), end: Date.UTC(2025, 6, 1) }, ["2025-Q2", "2025-Q3"]],
    [{ limit: 1, end: Date.UTC(2025, 5, 30) }, ["2025-Q2"]],
    [{ limit: 1e9 }, ["2025-Q1", "2025-Q2", "2025-Q3", "2025-Q4"]],
  ])("%j gives the latest, oldest first", async (fields, dates) => {
    const { ok, upstream } = await startApi();
    upstream.answer("fredgraph", gdp);
    const { series } = await ok(GET, { series_id: "gdp", ...fields });
    expect(series).toMatchObject({ series_id: "GDP", units: "Billions of Dollars", frequency: "quarterly" });
    expect(series.observations).toEqual(dates.map((date) => ({ date, value: Number(date.at(-1)) })));
  });

  test.each([
    [{ limit: 1 }, ["2026-Q4"], "are projections; set end to get them."],
    [{ start: Date.UTC(2026, 6) }, ["2026-Q3", "2026-Q4"], "are projections; set end to get them."],
    [{ limit: 1, end: Date.UTC(2040, 0) }, ["2036-Q4"], "are projections."],
    [{ start: Date.UTC(2027, 0) }, ["2027-Q1", "2036-Q4"], "are projections."],
  ])("of a series with projections, %j gives %j", async (fields, dates, note) => {
    const { ok, upstream } = await startApi();
    upstream.answer("fredgraph", csv("DATE,GDPPOT", "2026-07-01,1", "2026-10-01,2", "2027-01-01,3", "2036-10-01,4"));
    const { series, sources } = await ok(GET, { series_id: "GDPPOT", ...fields });
    expect(series.observations.map(({ date }) => date)).toEqual(dates);
    expect(sources[0].note).toContain(`Values from 2027-Q1 to 2036-Q4 ${note}`);
    expect(sources[0].data_at).toBe(Date.UTC(2026, 9, 1));
  });

  test("a range outside the series says what it covers", async () => {
    const { ok, upstream } = await startApi();
    upstream.answer("fredgraph", gdp);
    const { series, sources } = await ok(GET, { series_id: "GDP", end: 0 });
    expect([series.observations, sources[0].note]).toEqual([[], "GDP runs from 2025-Q1 to 2025-Q4."]);
  });

  test("a dot or an empty cell is left out, is no zero, and takes no place in the limit", async () => {
    const { ok, upstream } = await startApi({ now: "2026-07-07" });
    upstream.answer("fredgraph", csv("DATE,DGS10", "2026-07-01,0", "2026-07-02,-0.5", "2026-07-03,.", "2026-07-06,"));
    const { series, sources } = await ok(GET, { series_id: "DGS10", limit: 2 });
    expect(series.observations).toEqual([
      { date: "2026-07-01", value: 0 },
      { date: "2026-07-02", value: -0.5 },
    ]);
    expect(sources[0]).toMatchObject({ note: "", data_at: Date.UTC(2026, 6, 2) });
  });

  test("GDP, then UNRATE, are different answers, and other limits of one share its fetch", async () => {
    const { ok, upstream } = await startApi();
    const first = await ok(GET, { series_id: "GDP" });
    const second = await ok(GET, { series_id: "UNRATE" });
    await ok(GET, { series_id: "UNRATE", limit: 3 });
    expect([first.series.title, second.series.title]).toEqual(["Gross Domestic Product", "Unemployment Rate"]);
    expect([first.series.observations.length, upstream.requests.length]).toEqual([120, 2]);
  });

  test.each([
    [["2025-01-01", "2025-07-01", "2025-10-01"], "quarterly", "2025-Q4"],
    [["2026-01-01", "2026-02-01", "2026-03-01"], "monthly", "2026-03-01"],
    [["2024-01-01", "2025-01-01"], "annual", "2025-01-01"],
    [["2026-01-02", "2026-01-09"], "weekly", "2026-01-09"],
    [["2025-01-01"], "", "2025-01-01"],
  ])("with no key, the dates %j are read as %j", async (dates, frequency, last) => {
    const { ok, upstream } = await startApi();
    upstream.answer("fredgraph", csv("observation_date,OTHER", ...dates.map((date) => `${date},1`)));
    const { series, sources } = await ok(GET, { series_id: "OTHER" });
    expect([series.title, series.units, series.frequency, series.observations.at(-1).date]).toEqual([
      "OTHER",
      "",
      frequency,
      last,
    ]);
    expect(sources[0].note).toContain("FRED_API_KEY");
  });

  test("another series' file is not served under this one's name", async () => {
    const { call, upstream } = await startApi();
    upstream.answer("fredgraph", gdp);
    expect((await call(GET, { series_id: "UNRATE" })).status).toBe(503);
  });

  test.each([{}, { FRED_API_KEY: "my-fred-key" }])("with %j, an unknown series is absent and named", async (env) => {
    const { ok } = await startApi({ env });
    expect(await ok(GET, { series_id: "NOPE" })).toEqual({
      truncated: false,
      sources: [expect.objectContaining({ state: "FRESH", note: "No series is known by the id NOPE." })],
    });
  });

  test("a bad key is named, and is not taken for an unknown series", async () => {
    const { ok, upstream } = await startApi({ env: { FRED_API_KEY: "my-fred-key" } });
    upstream.answer(
      "api.stlouisfed.org",
      json({ error_message: "Bad Request.  The value for variable api_key is not registered." }, 400),
    );
    const { series, sources } = await ok(GET, { series_id: "GDP" });
    expect([series.observations.length, sources[0].note]).toEqual([
      120,
      expect.stringContaining("refused FRED_API_KEY"),
    ]);
  });
});

describe("development indicators", () => {
  const LIST = "economic/list-development-indicators";
  const row = (id, date, value) => ({
    indicator: { id: "A.B", value: "Thing" },
    country: { id, value: "x" },
    date,
    value,
  });
  const answer = (...rows) => json([{ pages: 1 }, rows]);
  const rows = answer(
    row("1W", "2025", 9),
    row("EU", "2025", 8),
    row("US", "2025", null),
    row("US", "2023", 1),
    row("US", "2024", 2),
    row("NA", "2025", 0),
  );

  test("lists economies only, each at its latest year that has a value", async () => {
    const { walk, upstream } = await startApi();
    upstream.answer("worldbank", rows);
    const names = { indicator_code: "A.B", indicator_name: "Thing" };
    expect(await walk(LIST, { indicator_code: "a.b", page_size: 1 }, "data")).toEqual([
      { country_code: "NA", country_name: "Namibia", ...names, year: 2025, value: 0 },
      { country_code: "US", country_name: "United States", ...names, year: 2024, value: 2 },
    ]);
  });

  test("the Channel Islands are listed, as is an economy under one of the Bank's own codes", async () => {
    const { ok, upstream } = await startApi();
    const kosovo = { ...row("KSV", "2024", 3e9), country: { id: "KSV", value: "Kosovo" } };
    upstream.answer("worldbank", answer(row("JG", "2024", 1e9), row("IM", "2024", 2e9), kosovo));
    expect((await ok(LIST, { indicator_code: "A.B" })).data).toMatchObject([
      { country_code: "IM", value: 2e9 },
      { country_code: "JG", country_name: "Channel Islands", value: 1e9 },
      { country_code: "XK", value: 3e9 },
    ]);
    const jersey = await ok(LIST, { indicator_code: "A.B", country_code: "JE" });
    expect(jersey.sources[0].note).toContain("Jersey and Guernsey together, as JG");
  });

  test("a year still to come is called a projection, and does not date the data", async () => {
    const { ok, upstream } = await startApi();
    upstream.answer("worldbank", answer(row("US", "2028", 2), row("FR", "2025", 1)));
    expect((await ok(LIST, { indicator_code: "A.B" })).sources).toMatchObject([
      { note: "Values for years after 2026 are projections.", data_at: Date.UTC(2025, 0) },
    ]);
  });

  test("filters by country and year, and says when that leaves nothing", async () => {
    const { ok, upstream } = await startApi();
    upstream.answer("worldbank", rows);
    expect((await ok(LIST, { indicator_code: "A.B", country_code: "usa", year: 2023 })).data).toMatchObject([
      { value: 1 },
    ]);
    const none = await ok(LIST, { indicator_code: "A.B", country_code: "US", year: 2025 });
    expect([none.data, none.sources[0].note]).toEqual([[], "It has no value of A.B for US in 2025."]);
  });

  test("an indicator that refuses `mrnev` is searched over recent years", async () => {
    const { ok, upstream } = await startApi();
    upstream.answer("mrnev=1", json([{ message: [{ id: "120" }] }]));
    upstream.answer("mrv=5", rows);
    const { data, sources } = await ok(LIST, { indicator_code: "A.B" });
    expect([data.length, sources[0].note]).toEqual([2, "Only the latest 5 years were searched."]);
  });

  test("an unknown indicator is named, and any other error with status 200 is an outage", async () => {
    const { ok, call, upstream } = await startApi();
    expect((await ok(LIST, { indicator_code: "NOPE" })).sources[0].note).toBe(
      "No indicator is known by the code NOPE.",
    );
    upstream.answer("worldbank", json([{ message: [{ id: "105", key: "Service currently unavailable" }] }]));
    expect((await call(LIST, { indicator_code: "A.B" })).status).toBe(503);
  });
});

test.each([
  ["get-macro-series", { series_id: "GDP,UNRATE" }],
  ["get-macro-series", { series_id: "GDP&cosd=1" }],
  ["list-development-indicators", { indicator_code: "A;B" }],
  ["list-development-indicators", { indicator_code: ".." }],
  ["list-development-indicators", { indicator_code: "A/B" }],
  ["list-development-indicators", { indicator_code: "A.B", country_code: "xx" }],
  ["get-energy-prices", { commodities: "gold" }],
  ["get-energy-capacity", { years: -1 }],
])("%s refuses %j before any call", async (name, fields) => {
  const { call, upstream } = await startApi();
  const { status, body } = await call(`economic/${name}`, fields);
  expect([status, body.message, upstream.requests]).toEqual([
    400,
    expect.stringContaining(Object.keys(fields).at(-1)),
    [],
  ]);
});

describe("energy", () => {
  const keyed = { env: { EIA_API_KEY: "my-eia-key" } };
  const rowsOf = (...data) => json({ response: { data } });

  test("the protos allow exactly the identifiers that we list", () => {
    expect(ruleOf(GetEnergyPricesRequestSchema.field.commodities).oneOf).toEqual(
      ENERGY_COMMODITIES.map(({ id }) => id),
    );
    expect(ruleOf(GetEnergyCapacityRequestSchema.field.energySources).oneOf).toEqual([...ENERGY_SOURCES.keys()]);
  });

  test("a price's change skips holidays, and a rise from below zero is a rise", async () => {
    const { ok, upstream } = await startApi({ now: "2026-07-07" });
    upstream.answer(
      "DCOILWTICO",
      csv("observation_date,DCOILWTICO", "2026-07-01,-40", "2026-07-02,", "2026-07-03,10", "2026-07-06,"),
    );
    const { prices } = await ok("economic/get-energy-prices", { commodities: ["natural_gas", "WTI", "wti"] });
    expect(prices).toMatchObject([
      { commodity: "natural_gas" },
      { commodity: "wti", price: 10, change: 125, price_at: Date.UTC(2026, 6, 3) },
    ]);
  });

  test("with a key prices come from EIA, and from FRED while it is away", async () => {
    const { ok, clock, upstream } = await startApi(keyed);
    upstream.answer(
      "eia.gov",
      rowsOf(
        { period: "2026-10-09", series: "RBRTE", value: "76" },
        { period: "2026-10-08", series: "RBRTE", value: 80 },
      ),
    );
    expect((await ok("economic/get-energy-prices", { commodities: "brent" })).prices).toMatchObject([
      { price: 76, change: -5, unit: "$/barrel" },
    ]);
    expect(upstream.requestsTo("stlouisfed")).toEqual([]);

    upstream.fail("eia.gov");
    clock.advance({ hours: 2 });
    const reply = await ok("economic/get-energy-prices", { commodities: "brent" });
    expect([sourceOf(reply, "eia").state, sourceOf(reply, "fred").state]).toEqual(["UNAVAILABLE", "FRESH"]);
  });

  test("futures stand in, and say so, only while EIA and FRED both fail", async () => {
    const PRICES = "economic/get-energy-prices";
    const { ok, call, upstream } = await startApi(keyed);
    expect((await ok(PRICES, { commodities: "wti" })).prices).toMatchObject([{ stand_in: false }]);
    expect(upstream.requestsTo("yahoo")).toEqual([]);

    upstream.failAllWith(404);
    upstream.answer("chart/BZ", dailyChart([80, 76], { previousClose: 80 }));
    upstream.answer("chart/NG", dailyChart([3, 3], { currency: "EUR" }));
    const reply = await ok(PRICES, { commodities: "brent" });
    expect(reply.prices).toEqual([
      {
        ...{ commodity: "brent", name: "Brent crude oil futures", unit: "$/barrel" },
        ...{ price: 76, change: -5, price_at: Date.UTC(2026, 9, 14), stand_in: true },
      },
    ]);
    expect(reply.sources.map(({ state }) => state)).toEqual(["UNAVAILABLE", "UNAVAILABLE", "FRESH"]);
    expect(sourceOf(reply, "yahoo-finance").note).toContain("A stand-in");
    expect((await call(PRICES, { commodities: "natural_gas" })).status).toBe(503);
  });

  test("a price dated in the future is not the latest", async () => {
    const { ok, upstream } = await startApi(keyed);
    const price = (period, value) => ({ period, series: "RWTC", value });
    upstream.answer("eia.gov", rowsOf(price("2036-10-09", 1), price("2026-10-09", 70)));
    const reply = await ok("economic/get-energy-prices", { commodities: "wti" });
    expect([reply.prices[0].price, sourceOf(reply, "eia").data_at]).toEqual([70, Date.UTC(2026, 9, 9)]);
  });

  test("capacity is the US total, counted back from the latest published year", async () => {
    const row = (period, energysourceid, capability, stateId = "US", producertypeid = "TOT") => ({
      period,
      energysourceid,
      capability,
      stateId,
      producertypeid,
      "capability-units": "megawatts",
    });
    const { ok, upstream } = await startApi(keyed);
    upstream.answer(
      "eia.gov",
      rowsOf(
        row("2024", "SOL", "7", "TX"),
        row("2024", "SOL", "8", "US", "EU"),
        row("2024", "SOL", "30"),
        row("2023", "SOL", "20.5"),
        row("2022", "SOL", "10"),
        row("2024", "WND", null),
      ),
    );
    const { series, sources } = await ok("economic/get-energy-capacity", { energy_sources: ["wnd", "sun"], years: 2 });
    expect(series).toEqual([
      {
        energy_source: "SUN",
        name: "Solar",
        data: [
          { year: 2023, capacity_mw: 20.5 },
          { year: 2024, capacity_mw: 30 },
        ],
      },
    ]);
    expect(sources[0].note).toContain("no figure for WND");
  });

  test("capacity without a key names the setting", async () => {
    const { call } = await startApi();
    expect((await call("economic/get-energy-capacity")).body).toEqual({
      error: "not_configured",
      message: "eia: needs EIA_API_KEY.",
    });
  });
});

describe("central banks", () => {
  test("policy rates: 0 is a rate, NaN is none, a gap has no previous rate, and dead series and aggregates are gone", async () => {
    const { ok, upstream } = await startApi();
    upstream.answer(
      "bis.org",
      csv(
        "FREQ,REF_AREA,SOURCE_REF,TIME_PERIOD,OBS_VALUE",
        "M,XM,ECB,2026-01,2",
        "M,XM,ECB,2026-02,NaN",
        "M,XM,ECB,2025-12,2.25",
        'M,CH,"Bank, Swiss",2026-02,0',
        'M,CH,"Bank, Swiss",2025-12,0.25',
        "M,DE,Bundesbank,1998-12,3",
        "M,XW,World,2026-02,1",
      ),
    );
    expect((await ok("economic/get-bank-policy-rates")).rates).toEqual([
      { country_code: "CH", country_name: "Switzerland", rate: 0, date: "2026-02", central_bank: "Bank, Swiss" },
      {
        country_code: "XM",
        country_name: "Euro area",
        rate: 2,
        previous_rate: 2.25,
        date: "2026-01",
        central_bank: "ECB",
      },
    ]);
  });

  test("exchange rates: both indices are of one month, the latest with a real one", async () => {
    const { ok, upstream } = await startApi();
    upstream.answer(
      "bis.org",
      csv(
        "FREQ,EER_TYPE,EER_BASKET,REF_AREA,TIME_PERIOD,OBS_VALUE",
        "M,N,B,JP,2026-09,70",
        "M,N,B,JP,2026-08,71",
        "M,R,B,JP,2026-08,78",
        "M,R,B,JP,2026-07,80",
        "M,R,N,JP,2026-09,1",
        "M,N,B,TW,2026-09,104",
      ),
    );
    expect((await ok("economic/get-bank-exchange-rates")).rates).toEqual([
      { country_code: "JP", country_name: "Japan", real_eer: 78, nominal_eer: 71, real_change: -2.5, date: "2026-08" },
      { country_code: "TW", country_name: "Taiwan", nominal_eer: 104, date: "2026-09" },
    ]);
  });

  test("credit: the previous quarter crosses the year", async () => {
    const { ok, upstream } = await startApi();
    upstream.answer(
      "bis.org",
      csv(
        "FREQ,BORROWERS_CTY,TC_BORROWERS,TC_LENDERS,VALUATION,UNIT_TYPE,TC_ADJUST,TIME_PERIOD,OBS_VALUE",
        "Q,FR,C,A,M,770,A,2026-Q1,320.5",
        "Q,FR,C,A,M,770,A,2025-Q4,319",
        "Q,4T,C,A,M,770,A,2026-Q1,200",
      ),
    );
    const { entries, sources } = await ok("economic/get-bank-credit");
    expect(entries).toEqual([
      { country_code: "FR", country_name: "France", credit_gdp_ratio: 320.5, previous_ratio: 319, date: "2026-Q1" },
    ]);
    expect(sources[0].data_at).toBe(Date.UTC(2026, 0, 1));
  });
});

test("another series from FRED's API is not passed off as the one asked for", async () => {
  const { ok, upstream } = await startApi({ env: { FRED_API_KEY: "my-fred-key" } });
  const gdp = { id: "GDP", title: "Gross Domestic Product", units: "Billions of Dollars", frequency_short: "Q" };
  upstream.answer("fred/series?", { body: JSON.stringify({ seriess: [gdp] }) });
  const reply = await ok("economic/get-macro-series", { series_id: "UNRATE" });
  expect(reply.series.frequency).toBe("monthly");
  expect(sourceOf(reply, "fred").note).toContain("another series");
});
