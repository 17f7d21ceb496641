import { termsOf } from "../../sandbox/predictions.js";
import { json, type Sample } from "../../sandbox/sample.js";

const KALSHI_EVENTS: readonly [series: string, category: string, title: string, ...outcomes: string[]][] = [
  ["KXMOONBASE", "Science and Technology", "Will people live on the Moon within ten years?", "Yes"],
  ["KXNEXTHOST", "Sports", "Which continent will host the next games?", "Africa", "Asia", "Europe"],
  ["KXCHAMBER", "Elections", "Will control of the Senate change?", "Yes"],
  ["KXFED", "Economics", "Fed funds rate after the next meeting?", "Above 3.25%", "Above 3.75%"],
  ["KXCPI", "Economics", "Inflation in the next report?", "Above 2.5%", "Above 3.0%"],
  ["KXRECSSNBER", "Economics", "Will there be a US recession this year?", "Yes"],
  ["KXWTI", "Financials", "WTI oil price at the end of the week?", "Above $70", "Above $80"],
  ["KXBTC", "Crypto", "Bitcoin price at the end of the day?", "Above $80,000", "Above $90,000"],
];

export const sample: Sample = {
  hosts: ["external-api.kalshi.com", "api.elections.kalshi.com"],
  answer({ url, nowMs }) {
    const asked = url.searchParams.get("series_ticker");
    const events = KALSHI_EVENTS.filter(([series]) => !asked || series === asked).map(
      ([series, category, title, ...outcomes]) => ({
        event_ticker: `${series}-SAMPLE`,
        series_ticker: series,
        title,
        category,
        markets: outcomes.map((outcome, place) => {
          const { price, volume, closes, updated } = termsOf(series, nowMs);
          return {
            ticker: `${series}-SAMPLE-${place + 1}`,
            title,
            yes_sub_title: outcome,
            status: "active",
            market_type: "binary",
            last_price_dollars: `${(price / 2 ** place).toFixed(2)}00`,
            volume_fp: (volume / (place + 1)).toFixed(2),
            close_time: closes,
            updated_time: updated,
          };
        }),
      }),
    );
    return json({ cursor: "", events });
  },
};
