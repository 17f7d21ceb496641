import { DAY_MS, floorTo, HOUR_MS, isoSecond } from "../base/time.js";
import { drift } from "./drift.js";
import { json, noise, type Sample } from "./sample.js";

const POLYMARKET_EVENTS: readonly [tags: string, ...questions: string[]][] = [
  ["politics elections", "Will the governing party keep its majority?", "Will turnout at the next election pass 60%?"],
  ["politics", "Will the budget pass before the deadline?"],
  [
    "geopolitics world",
    "Will a ceasefire be signed this quarter?",
    "Will Red Sea shipping return to normal this year?",
  ],
  ["geopolitics politics", "Will new sanctions be announced this month?"],
  [
    "economy finance fed",
    "Will the Fed cut rates at its next meeting?",
    "Will the Fed raise rates at its next meeting?",
  ],
  ["economy", "Will the euro area enter a recession this year?"],
  ["crypto", "Will Bitcoin reach $150,000 this year?", "Will Bitcoin fall below $50,000 this year?"],
  ["crypto finance", "Will a large stablecoin lose its peg this year?"],
  ["sports", "Will the host nation reach the final?", "Will the marathon record fall this season?"],
  ["tech ai", "Will an open AI model top the leaderboard this year?"],
  ["science world", "Will this be the warmest year on record?"],
  ["economy fed", "Will the Fed hold an emergency meeting this year?"],
  ["politics fed", "Will the Fed have a new chair this year?"],
  ["business finance", "Will a listing raise over $20 billion this year?"],
];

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

function termsOf(seed: string, nowMs: number): { price: number; volume: number; closes: string; updated: string } {
  const hourMs = floorTo(nowMs, HOUR_MS);
  return {
    price: 0.15 + 0.6 * noise(seed) + 0.1 * drift(seed, hourMs / DAY_MS),
    volume: Math.round(2e4 + 3e7 * noise(seed, "volume") ** 4),
    closes: isoSecond(floorTo(nowMs, DAY_MS) + Math.ceil(1 + 200 * noise(seed, "closes")) * DAY_MS),
    updated: isoSecond(hourMs),
  };
}

export const polymarket: Sample = {
  hosts: ["gamma-api.polymarket.com"],
  answer({ url, nowMs }) {
    const { q = "", tag_slug, events_tag: tag = tag_slug } = Object.fromEntries(url.searchParams);
    const events = POLYMARKET_EVENTS.map(([tags, ...questions], index) => ({
      slug: `sample-event-${index + 1}`,
      tags: ["recurring", ...tags.split(" ")].map((slug) => ({ slug })),
      markets: questions.map((question, place) => {
        const { price, volume, closes, updated } = termsOf(question, nowMs);
        return {
          id: String(900_000 + 10 * index + place),
          question,
          active: true,
          closed: false,
          outcomes: JSON.stringify(["Yes", "No"]),
          outcomePrices: JSON.stringify([price.toFixed(3), (1 - price).toFixed(3)]),
          volumeNum: volume,
          endDate: closes,
          updatedAt: updated,
        };
      }),
    })).filter(
      ({ tags, markets }) =>
        (!tag || tags.some(({ slug }) => slug === tag)) &&
        markets.some(({ question }) => question.toLowerCase().includes(q)),
    );
    return json(q ? { events, pagination: { hasMore: false, totalResults: events.length } } : { events });
  },
};

export const kalshi: Sample = {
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
