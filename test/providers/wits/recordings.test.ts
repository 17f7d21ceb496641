import { expect, test } from "vitest";
import { startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

describeRecordings("wits", () => {
  async function flows(fields) {
    const reply = recording("wits", "trade-usa-imports-2017.json");
    const { ok, upstream } = await startApi();
    upstream.fail("comtradeapi");
    upstream.answer("wits.worldbank.org", reply);
    return { ...(await ok("trade/get-trade-flows", fields)), upstream, sdmx: reply.json() };
  }

  test("picks the total from among the groups, in millions, and invents no exports", async () => {
    const reply = await flows({});
    expect(reply.flows).toEqual([
      {
        ...{ reporting_country: "840", partner_country: "000", product_sector: "All products", year: 2017 },
        import_value_usd: expect.closeTo(2_407_390.189, 2),
      },
    ]);
    expect(reply.upstream.requests.map(({ url }) => url.href)).toEqual([
      "https://wits.worldbank.org/API/V1/SDMX/V21/datasource/tradestats-trade/reporter/usa/year/all/partner/wld/product/Total/indicator/XPRT-TRD-VL;MPRT-TRD-VL?format=JSON",
    ]);
  });

  test.each([
    ["85", "84-85_MachElec", "HS 84-85"],
    ["27", "27-27_Fuels", "HS 27"],
    ["1", "01-05_Animal", "HS 01-05"],
  ])("chapter %s is read from %s, and labelled %s", async (product_sector, group, label) => {
    const {
      flows: [flow],
      sdmx,
    } = await flows({ product_sector, years: 1 });
    const index = sdmx.structure.dimensions.series[3].values.findIndex(({ id }) => id === group);
    const [thousands] = sdmx.dataSets[0].series[`0:0:0:${index}:0`].observations[0];
    expect(flow).toMatchObject({ product_sector: label, import_value_usd: expect.closeTo(thousands / 1000, 3) });
  });
});
