import { expect, test } from "vitest";
import { startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

async function ask(operation, reply) {
  const { ok, upstream } = await startApi();
  upstream.answer("bis.org", reply);
  const body = await ok(`economic/${operation}`);
  expect(upstream.requests[0].headers.accept).toBe("text/csv");
  return { ...body, asked: upstream.requests[0].url.href.replace("https://stats.bis.org/api/v1/data/", "") };
}

describeRecordings("bis", () => {
  test("reads a policy rate from behind quoted commas", async () => {
    const { rates, asked } = await ask("get-bank-policy-rates", recording("bis", "cbpol-monthly-AU.csv"));
    expect(rates).toEqual([
      {
        country_code: "AU",
        country_name: "Australia",
        rate: 4.35,
        previous_rate: 4.35,
        date: "2026-08",
        central_bank: "Reserve Bank of Australia",
      },
    ]);
    expect(asked).toBe("WS_CBPOL/M.?format=csv&startPeriod=2025-10");
  });

  test("reads exchange rates, from a daily recording whose days are relabelled as months", async () => {
    const body = recording("bis", "eer-daily-nominal.csv")
      .text()
      .replace(/^D,/gm, "M,")
      .replaceAll("2024-10-", "2026-");
    const { rates, asked } = await ask("get-bank-exchange-rates", { body });
    expect(rates.map((rate) => [rate.country_code, rate.nominal_eer, rate.date])).toEqual([
      ["GB", 111.82, "2026-04"],
      ["US", 104.73, "2026-04"],
      ["XM", 106.25, "2026-04"],
    ]);
    expect(asked).toBe("WS_EER/M.N+R.B.?format=csv&startPeriod=2025-10");
  });

  test("takes only total credit as a share of GDP from a mix of series", async () => {
    const { entries, asked } = await ask("get-bank-credit", recording("bis", "tc-all-excerpt.csv"));
    expect(entries).toEqual([
      { country_code: "ZA", country_name: "South Africa", credit_gdp_ratio: 145.6, date: "2025-Q4" },
    ]);
    expect(asked).toBe("WS_TC/Q..C.A.M.770.A?format=csv&startPeriod=2023-Q4");
  });
});
