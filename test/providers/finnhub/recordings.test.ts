import { expect, test } from "vitest";
import { finnhubQuote } from "../../../src/providers/finnhub/index.js";
import { startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

async function answering(file, status) {
  const api = await startApi({ env: { FINNHUB_API_KEY: "my-finnhub-key" } });
  const reply = recording("finnhub", file);
  api.upstream.answer("finnhub", { ...reply, status: status ?? reply.status });
  return api;
}

describeRecordings("finnhub", () => {
  test.each([
    ["quote.json", { price: 182.4, change: 2.0934, quotedAt: 1790020800000n }],
    // 112.28 against 108.22
    ["quote-2020-no-change-fields.json", { price: 112.28, change: 3.7516 }],
  ])("reads %s, with the key in a header", async (file, expected) => {
    const { load, upstream } = await answering(file);
    expect((await load(finnhubQuote, "NVDA")).value).toMatchObject(expected);
    const [{ url, headers }] = upstream.requests;
    expect([url.href, headers["x-finnhub-token"]]).toEqual([
      "https://finnhub.io/api/v1/quote?symbol=NVDA",
      "my-finnhub-key",
    ]);
  });

  test.each(["quote-unknown-symbol.json", "error-403.json", "error-index.json"])("%s is no quote", async (file) => {
    expect((await (await answering(file)).load(finnhubQuote)).value).toBeNull();
  });

  test.each([429, 200])("its limit is a limit with status %i", async (status) => {
    const { load } = await answering("error-429.json", status);
    await expect(load(finnhubQuote)).rejects.toMatchObject({ kind: "rate_limited" });
  });
});
