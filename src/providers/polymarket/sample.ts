import { termsOf } from "../../sandbox/predictions.js";
import { json, type Sample } from "../../sandbox/sample.js";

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

export const sample: Sample = {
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
