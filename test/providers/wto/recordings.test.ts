// No real reply of the WTO's is recorded. These were written from its documentation.
import { expect, test } from "vitest";
import { wtoSeries } from "../../../src/providers/wto/index.js";
import { startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

const env = { WTO_API_KEY: "secret-key" };

describeRecordings("wto", () => {
  test("exports are already in millions, and a 204 is no figures", async () => {
    const { ok, upstream } = await startApi({ env });
    upstream.answer("ITS_MTV_AX", recording("wto", "timeseries-exports-sample.json"));
    upstream.answer("ITS_MTV_AM", { status: 204 });
    const reply = await ok("trade/get-trade-flows");
    expect(reply).toMatchObject({
      flows: [
        { year: 2022, export_value_usd: 2_000_000 },
        { year: 2023, export_value_usd: 2_100_000, yoy_export_change: 5 },
      ],
      upstream_unavailable: false,
    });
    const [{ url, headers }] = upstream.requestsTo("ITS_MTV_AX");
    expect(url.origin + url.pathname).toBe("https://api.wto.org/timeseries/v1/data");
    expect(Object.fromEntries(url.searchParams)).toMatchObject({ r: "840", p: "000", pc: "TO", ps: "1991-2026" });
    expect(headers["ocp-apim-subscription-key"]).toBe("secret-key");
  });

  test("another indicator's figures are not taken for those asked for", async () => {
    const { load, upstream } = await startApi({ env });
    upstream.answer("api.wto.org", recording("wto", "timeseries-preferential-tariff.json"));
    await expect(load(wtoSeries, { indicator: "TP_A_0010", reporter: "068" })).rejects.toThrow(/unreadable/);
  });

  test("reads a restriction", async () => {
    const { ok, upstream } = await startApi({ env });
    upstream.answer(
      "https://api.wto.org/qrs/qrs?reporter_member_code=C554&page=1",
      recording("wto", "qr-list-sample.json"),
    );
    expect((await ok("trade/get-trade-restrictions", { countries: "nz" })).restrictions).toMatchObject([
      {
        ...{ id: "9025", reporting_country: "554", product_sector: "HS 03", measure_type: "IMPORT_BAN" },
        ...{ status: "IN_FORCE", notified_at: "2022-09-30", source_url: "https://docs.wto.org/example" },
      },
    ]);
  });

  test("reads a notice, and keeps the key from ePing", async () => {
    const { ok, upstream } = await startApi({ env });
    upstream.answer("eping.wto.org", recording("wto", "eping-search-sample.json"));
    expect((await ok("trade/get-trade-barriers", { countries: "USA", measure_type: "tbt" })).barriers).toMatchObject([
      {
        ...{ id: "G/TBT/N/USA/1234", notifying_country: "840", title: "Example title", measure_type: "TBT" },
        ...{ objective: "Example objective", status: "Regular notification", date_distributed: "2016-11-29" },
      },
    ]);
    const [{ url, headers }] = upstream.requests;
    expect(url.href).toBe(
      "https://eping.wto.org/api/v1/azureSearch/getAll?language=1&page=1&pageSize=100&sortBy=distributionDate&sortDirection=desc&domainIds=1&countryIds=C840",
    );
    expect([headers.accept, headers["ocp-apim-subscription-key"]]).toEqual(["application/json", undefined]);
  });
});
