import { create } from "@bufbuild/protobuf";
import { z } from "zod";
import { type HackernewsItem, HackernewsItemSchema } from "../../../gen/worldmon/research/v1/research_pb.js";
import { DAY_MS, MINUTE_MS, SECOND_MS } from "../../base/time.js";
import { defineFeed } from "../../feeds/feed.js";
import { maybeTitle, plainTextReader } from "../../feeds/markup.js";
import { maybeLink, maybeText, readRecords } from "../../feeds/records.js";
import { Failure } from "../../upstream/failure.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

export const hackerNews = defineProvider({
  id: "hacker-news",
  name: "Hacker News",
  url: "https://news.ycombinator.com",
  attribution: "Hacker News, Y Combinator",
  licence: "None stated",
  commercialUse: "unclear",
});

const BASE_URL = "https://hacker-news.firebaseio.com/v0";
const lists: Endpoint = { id: "lists", baseUrl: BASE_URL };
const items: Endpoint = { id: "items", baseUrl: `${BASE_URL}/item`, concurrency: 8, maxQueue: 600 };

/** The ids of one of the site's lists (top, new, best, ask, show or job), in its order. */
export const hackerNewsRanking = defineFeed<string, number[]>({
  id: "hacker-news/ranking",
  provider: hackerNews,
  keepForMs: DAY_MS,
  freshForMs: () => 5 * MINUTE_MS,
  plausible: { read: [100, 500] },
  probe: () => "top",
  outageIfEmpty: { items: "items" },
  async load(name, io) {
    const ids = await io.json({ endpoint: lists, path: `/${name}stories.json` }, z.array(z.unknown()));
    return readRecords(ids, z.int().positive(), (id) => id);
  },
});

const Item = z.object({
  id: z.int(),
  title: maybeTitle,
  url: maybeLink,
  text: maybeText,
  by: maybeText,
  score: z.int32().nullish(),
  descendants: z.int32().nullish(),
  time: z.int().nullish(),
  deleted: z.boolean().nullish(),
  dead: z.boolean().nullish(),
});

/** Null for an item that is deleted or dead. */
export const hackerNewsItem = defineFeed<number, HackernewsItem | null>({
  id: "hacker-news/item",
  provider: hackerNews,
  lookup: true,
  keepForMs: DAY_MS,
  freshForMs: () => 10 * MINUTE_MS,
  label: (id) => `item ${id}`,
  plausible: { read: [1, 1] },
  probe: () => 8863,
  async load(id, io) {
    const item = await io.json({ endpoint: items, path: `/${id}.json` }, Item.nullable());
    // A very new id is listed before its item can be read.
    if (!item) throw new Failure("unreadable", "is not published yet");
    if (item.deleted || item.dead) return { value: null, read: 1 };
    const submittedAtMs = item.time ? item.time * SECOND_MS : undefined;
    const value = create(HackernewsItemSchema, {
      id: BigInt(item.id),
      title: item.title,
      url: item.url,
      text: item.text && (await plainTextReader())(item.text),
      score: item.score ?? undefined,
      commentCount: item.descendants ?? undefined,
      author: item.by,
      submittedAt: submittedAtMs === undefined ? undefined : BigInt(submittedAtMs),
      discussionUrl: `https://news.ycombinator.com/item?id=${item.id}`,
    });
    return { value, read: 1, dataAtMs: submittedAtMs };
  },
});

export default {
  provider: hackerNews,
  feeds: [hackerNewsItem, hackerNewsRanking],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
