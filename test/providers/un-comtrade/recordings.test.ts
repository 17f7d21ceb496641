import { expect, test } from "vitest";
import { comtradeCode, comtradeYear } from "../../../src/providers/un-comtrade/index.js";
import { economyByCode } from "../../../src/reference/economies.js";
import { startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

describeRecordings("un-comtrade", () => {
  test("gives one partner's exports and imports, in millions", async () => {
    const reply = recording("un-comtrade", "total-china-argentina-germany-2010.json");
    const { ok, upstream } = await startApi({ now: Date.UTC(2012, 5), env: { WORLDMON_DISABLED_PROVIDERS: "wits" } });
    upstream.answer("comtradeapi.un.org", reply);

    const { flows } = await ok("trade/get-trade-flows", { reporting_country: "CN", partner_country: "DEU", years: 1 });

    const millions = (flow) =>
      reply.json().data.find((row) => row.partnerCode === 276 && row.flowCode === flow).primaryValue / 1e6;
    expect(flows).toMatchObject([{ year: 2010, export_value_usd: millions("X"), import_value_usd: millions("M") }]);
    expect(upstream.requestsTo("period=2010")[0].url.href).toBe(
      "https://comtradeapi.un.org/public/v1/preview/C/A/HS?reporterCode=156&partnerCode=276&period=2010&flowCode=X%2CM&cmdCode=TOTAL&partner2Code=0&customsCode=C00&motCode=0",
    );
  });

  test("reads the keyless route, whose names are null", async () => {
    const reply = recording("un-comtrade", "preview-philippines-2024.json");
    const { load, upstream } = await startApi();
    upstream.answer("comtradeapi.un.org", reply);
    const { primaryValue } = reply.json().data.find((row) => row.partnerCode === 410 && row.cmdCode === "1704");
    expect(await load(comtradeYear, { reporter: 608, partner: 410, product: "1704", year: 2024 })).toMatchObject({
      value: [{ flow: "M", value: primaryValue }],
      dropped: 0,
    });
  });

  test("knows the number of every current reporter", () => {
    const reporters = recording("un-comtrade", "reporters.json")
      .json()
      .results.filter((row) => !row.entryExpiredDate && economyByCode(row.reporterCodeIsoAlpha3));
    expect(reporters.length).toBeGreaterThan(200);
    expect(reporters.map((row) => comtradeCode(economyByCode(row.reporterCodeIsoAlpha3)))).toEqual(
      reporters.map((row) => row.reporterCode),
    );
  });
});
