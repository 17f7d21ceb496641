import { expect, test } from "vitest";
import { whyOutdated } from "../../src/feeds/content-age.js";
import { usgsEarthquakes } from "../../src/providers/usgs/index.js";
import { yahooQuote } from "../../src/providers/yahoo-finance/index.js";
import { json, text } from "../../src/sandbox/sample.js";
import { DAY, NOW, sourceOf, startApi } from "../support/api.js";

const faaStatus = (time) =>
  text(`<AIRPORT_STATUS_INFORMATION><Update_Time>${time} GMT</Update_Time></AIRPORT_STATUS_INFORMATION>`);
const oldBitcoin = json([
  { id: "bitcoin", symbol: "btc", name: "Bitcoin", current_price: 9, last_updated: "2021-07-09T18:40:00Z" },
]);

test("airport status that is years old is STALE and FROZEN, until the provider recovers", async () => {
  const { ok, upstream, clock } = await startApi();
  const states = async () => {
    const source = sourceOf(await ok("aviation/list-airport-delays"), "faa");
    const health = (await ok("system/list-sources")).providers.find(({ id }) => id === "faa");
    return [source.state, health.state, health.note, source.note];
  };
  const note = "Its newest data is 3 years old: it stopped being updated at 2023-03-10T16:00:00Z.";
  upstream.answer("faa.gov", faaStatus("Fri Mar 10 16:00:00 2023"));
  expect(await states()).toEqual(["STALE", "FROZEN", note, expect.stringContaining(note)]);

  clock.advance({ minutes: 5 });
  upstream.answer("faa.gov", faaStatus("Wed Oct 14 12:24:00 2026"));
  expect((await states()).slice(0, 3)).toEqual(["FRESH", "FRESH", ""]);
});

test("old coin prices give way to the fallback's, and are served as STALE without one", async () => {
  const ask = async (isFallbackDown) => {
    const { ok, upstream } = await startApi();
    upstream.answer("coingecko", oldBitcoin);
    if (isFallbackDown) upstream.fail("coinpaprika");
    const reply = await ok("market/list-crypto-quotes", { ids: "bitcoin" });
    const { state, note } = sourceOf(reply, "coingecko");
    return [reply.quotes[0].price === 9, state, note.includes("5 years old")];
  };
  expect(await ask(false)).toEqual([false, "UNAVAILABLE", true]);
  expect(await ask(true)).toEqual([true, "STALE", true]);
});

test("a closed market and a past window are not old", () => {
  const aged = (days) => ({ value: null, read: 1, fetchedAtMs: NOW, dataAtMs: NOW - days * DAY });
  expect(whyOutdated(yahooQuote, "^TWII", aged(12))).toBeUndefined();
  expect(whyOutdated(yahooQuote, "^TWII", aged(15))).toContain("^TWII: its newest data is 15 days old");
  expect(whyOutdated(usgsEarthquakes, { startMs: NOW - 901 * DAY, endMs: NOW - 900 * DAY }, aged(900))).toBeUndefined();
  expect(whyOutdated(usgsEarthquakes, { startMs: NOW, endMs: NOW + DAY }, aged(900))).toContain("2 years old");
});
