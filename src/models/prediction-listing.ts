import { create, type MessageInitShape } from "@bufbuild/protobuf";
import type { z } from "zod";
import { type PredictionMarket, PredictionMarketSchema } from "../../gen/worldmon/prediction/v1/prediction_pb.js";
import type { Loaded } from "../feeds/feed.js";
import { decodeEntities } from "../feeds/markup.js";
import { newest, readRecords } from "../feeds/records.js";
import { MAIN_CATEGORIES, TAG_SYNONYMS } from "../reference/prediction-categories.js";

/** An open market with its search terms. */
export interface Listing {
  market: PredictionMarket;
  /** As `tagsOf` spells them. */
  tags: readonly string[];
  /** The title's `wordsOf`, each after a space. */
  words: string;
  updatedAtMs: number | undefined;
}

/** In lower case, without accents or punctuation. */
export function wordsOf(text: string): string[] {
  return (
    text
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}

/** The Polymarket tags that a category's name stands for: one, or two for a name like "Science and Technology". */
export function tagsOf(category: string): string[] {
  const halves = category.split(/ (?:and|&) /i);
  return (halves.length === 2 ? halves : [category])
    .map((name) => wordsOf(name).join("-"))
    .flatMap((tag) => TAG_SYNONYMS.get(tag) ?? (tag || []));
}

/** `categories` are the exchange's own names or tags. */
export function listingOf(
  fields: MessageInitShape<typeof PredictionMarketSchema>,
  categories: readonly string[],
  updatedAtMs: number | undefined,
): Listing {
  const tags = categories.flatMap(tagsOf);
  if (tags.includes("elections")) tags.push("politics");
  const market = create(PredictionMarketSchema, fields);
  market.title = decodeEntities(market.title);
  market.category = [...MAIN_CATEGORIES].find(([tag]) => tags.includes(tag))?.[1] ?? "";
  return { market, tags, words: ` ${wordsOf(market.title).join(" ")}`, updatedAtMs };
}

/** Both exchanges nest markets in events. An invalid event or market is dropped without affecting the rest. */
export async function readListings<Event extends { markets: unknown[] }, Market>(
  rows: unknown[],
  eventSchema: z.ZodType<Event>,
  marketSchema: z.ZodType<Market>,
  toListing: (market: Market, event: Event) => Listing | undefined,
): Promise<Loaded<Listing[]>> {
  const events = await readRecords(rows, eventSchema, (event) => event);
  const total = { value: [] as Listing[], read: 0, dropped: events.dropped };
  for (const event of events.value) {
    const { value, read, dropped } = await readRecords(event.markets, marketSchema, (market) =>
      toListing(market, event),
    );
    total.value.push(...value);
    total.read += read;
    total.dropped += dropped;
  }
  return { ...total, dataAtMs: newest(total.value, ({ updatedAtMs }) => updatedAtMs) };
}
