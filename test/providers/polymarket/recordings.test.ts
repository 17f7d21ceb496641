import { expect, test } from "vitest";
import { sourceOf, startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

const LIST = "prediction/list-prediction-markets";

async function answering(match, reply) {
  const api = await startApi({ env: { WORLDMON_DISABLED_PROVIDERS: "kalshi" } });
  api.upstream.answer(match, reply);
  return api;
}

describeRecordings("polymarket", () => {
  test("gives the published values, and asks for the next page by `after_cursor`", async () => {
    const reply = recording("polymarket", "events-keyset.json");
    const { ok, upstream } = await answering("polymarket", reply);

    const { markets } = await ok(LIST, { category: "Politics" });

    expect(markets).toHaveLength(2);
    expect(markets[0]).toEqual({
      id: "559657",
      title: reply.json().events[0].markets[0].question,
      yes_price: 0.0105,
      volume: 12232699.615479222,
      url: "https://polymarket.com/event/democratic-presidential-nominee-2028",
      closes_at: Date.UTC(2028, 10, 7),
      category: "Politics",
      provider: "polymarket",
    });
    const [first, second] = upstream.requests;
    expect(first.url.href).toBe(
      "https://gamma-api.polymarket.com/events/keyset?closed=false&order=volume24hr&ascending=false&limit=50&tag_slug=politics",
    );
    expect(second.url.searchParams.get("after_cursor")).toBe(reply.json().next_cursor);
  });

  test("leaves out the closed market of an open event, and gives 0 for no end date", async () => {
    const { ok } = await answering("polymarket", recording("polymarket", "events-mixed-open-closed.json"));
    const july = Date.UTC(2026, 6, 1, 4);
    expect((await ok(LIST)).markets.map((market) => [market.yes_price, market.closes_at, market.category])).toEqual([
      [0.029, 0, "Crypto"],
      [0.095, july, "Crypto"],
      [0.23, july, "Crypto"],
    ]);
  });

  test("reads every one of 22 varied markets, put into an event", async () => {
    const [open, upDown, closed] = ["markets-open", "market-up-down", "market-closed-early"].map((name) =>
      recording("polymarket", `${name}.json`).json(),
    );
    const { ok } = await answering("polymarket", {
      body: JSON.stringify([{ slug: "event", markets: [...open, upDown, closed] }]),
    });
    const reply = await ok(LIST);
    const { markets } = reply;
    expect(markets.map(({ id }) => id).sort()).toEqual([...open, upDown].map(({ id }) => id).sort());
    expect([markets.find(({ id }) => id === upDown.id).title, sourceOf(reply, "polymarket").note]).toEqual([
      `${upDown.question} (Up)`,
      expect.stringMatching(/^Its newest data is \d+ days old: it stopped being updated at 2026-03-11T[\d:]+Z\.$/),
    ]);
  });

  test("searches", async () => {
    const { ok, upstream } = await answering("public-search", recording("polymarket", "public-search.json"));
    expect((await ok(LIST, { query: "Bitcoin March", category: "crypto" })).markets).toMatchObject([
      { title: "Will the price of Bitcoin be above $64,000 on March 11?", yes_price: 0.9995 },
    ]);
    expect(upstream.requestsTo("public-search")[0].url.search).toBe(
      "?q=bitcoin+march&events_status=active&limit_per_type=20&events_tag=crypto",
    );
  });
});
