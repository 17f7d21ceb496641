import type { market } from "../../client/src/index.js";
import { api } from "./api.js";
import { byId, el, fill } from "./dom.js";
import { ago, amount } from "./format.js";
import { Poller } from "./poller.js";
import { requestLinks } from "./request-links.js";
import { sparkline } from "./sparkline.js";
import { badge, sourceLines, toneOf, trouble } from "./status.js";

const REQUEST = { symbols: ["^GSPC", "^GDAXI", "^N225", "^VIX", "CL=F", "GC=F", "BTC-USD"] };
const EVERY_MS = 60_000;

export function startMarkets(): void {
  const poller: Poller<market.ListMarketQuotesResponse> = new Poller(
    EVERY_MS,
    (signal) => api.market.listMarketQuotes(REQUEST, { signal }),
    (state) => {
      const quotes = state.data?.quotes ?? [];
      const tone = toneOf(state, quotes.length === 0);
      const details = el(
        "details",
        {},
        el("summary", {}, "Sources and downloads"),
        sourceLines(state.data?.sources ?? []),
        requestLinks((options) => api.market.listMarketQuotes.url(REQUEST, options)),
      );
      fill(
        byId("markets"),
        el(
          "div",
          "list-head",
          el("h2", {}, "Main quotes"),
          el("span", {}, tone !== "fresh" && badge(tone)),
          trouble(state),
          details,
        ),
        ...quotes.map(tile),
      );
    },
  );
  poller.restart();
}

function tile({
  display,
  name,
  price,
  currency,
  change,
  sparkline: prices,
  quoted_at,
}: market.MarketQuote): HTMLElement {
  const direction = !change ? "" : change > 0 ? "up" : "down";
  return el(
    "div",
    { className: "quote", title: `${name}, in ${currency}` },
    el("span", "name", display),
    el("span", "quiet", ago(quoted_at)),
    el(
      "span",
      "figures",
      amount(price, "", 2),
      change !== undefined && el("span", direction, ` ${change > 0 ? "+" : ""}${change.toFixed(2)}%`),
    ),
    sparkline([...prices.entries()], direction),
  );
}
