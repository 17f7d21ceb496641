import { create } from "@bufbuild/protobuf";
import { z } from "zod";
import { type NewsDocument, NewsDocumentSchema } from "../../../gen/worldmon/intelligence/v1/intelligence_pb.js";
import { quoted } from "../../base/errors.js";
import { newestFirst, sortedBy } from "../../base/order.js";
import { compactTime, DAY_MS, HOUR_MS, MINUTE_MS, parseCompactTime, SECOND_MS } from "../../base/time.js";
import { defineFeed } from "../../feeds/feed.js";
import { maybeTitle } from "../../feeds/markup.js";
import { maybeLink, maybeText, newest, readRecords } from "../../feeds/records.js";
import { countryByName } from "../../reference/countries.js";
import { Failure } from "../../upstream/failure.js";
import type { Endpoint } from "../../upstream/provider.js";
import { parseJson } from "../../upstream/reply.js";
import { languageCode } from "./languages.js";
import { gdelt } from "./provider.js";

export const MAX_DOCUMENTS = 250;

const doc: Endpoint = {
  id: "search",
  baseUrl: "https://api.gdeltproject.org/api/v2/doc/doc",
  // Its TLS handshake alone often takes 11 s, and a broad search then queues.
  timeoutMs: 60 * SECOND_MS,
  // It asks for 5 s, and quick retries only prolong its throttle.
  minIntervalMs: 5.5 * SECOND_MS,
  concurrency: 1,
  maxQueue: 8,
  retry: false,
};

/** Both times are inclusive. */
export interface Search {
  query: string;
  startMs?: number | undefined;
  endMs?: number | undefined;
}

// No match is `{}`. Any other object without articles is not an answer.
const SearchResult = z.union([
  z.object({ articles: z.array(z.unknown()) }),
  z.strictObject({}).transform(() => ({ articles: [] })),
]);
const Article = z.object({
  url: maybeLink.refine(Boolean),
  title: maybeTitle,
  seendate: z
    .string()
    .transform((text) => text.replace(/[TZ]/g, ""))
    .refine((stamp) => parseCompactTime(stamp) !== undefined),
  socialimage: maybeLink,
  domain: maybeText,
  language: maybeText,
  sourcecountry: maybeText,
});

/** Rejections, throttling and outages can all arrive as plain text with status 200. */
async function articlesIn(body: string): Promise<unknown[]> {
  const text = body.trim();
  if (/^please limit requests/i.test(text)) throw new Failure("rate_limited", "is throttling searches");
  if (/^[a-z][^{}<]{0,500}$/i.test(text)) {
    const isOutage = /unknown error|error occurred|try again|timed? ?out|unavailable|overloaded/i.test(text);
    throw new Failure(
      isOutage ? "unreadable" : "bad_query",
      `${isOutage ? "answered" : "rejected the query:"} ${quoted(text, 300)}`,
    );
  }
  // It does not escape backslashes or control characters in titles.
  const repaired = text.replace(/\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})?|\p{Cc}/gu, (found) =>
    found === "\\" ? "\\\\" : found.length === 1 ? " " : found,
  );
  return SearchResult.parse(await parseJson(repaired)).articles;
}

function toDocument(article: z.infer<typeof Article>): NewsDocument {
  return create(NewsDocumentSchema, {
    ...article,
    // GDELT pads punctuation with spaces.
    title: article.title
      .replace(/\s+/g, " ")
      .replace(/ ([,.;:!?%)])(?= |$)/g, "$1")
      .replaceAll("( ", "("),
    language: languageCode(article.language),
    sourcecountry: countryByName(article.sourcecountry)?.alpha2 ?? "",
  });
}

export const gdeltSearch = defineFeed<Search, NewsDocument[]>({
  id: "gdelt/search",
  provider: gdelt,
  lookup: true,
  keepForMs: 2 * DAY_MS,
  freshForMs: ({ endMs }, fetchedAtMs) =>
    endMs !== undefined && fetchedAtMs - endMs > HOUR_MS ? DAY_MS : 15 * MINUTE_MS,
  // A search with no range covers three months at most.
  maxContentAgeMs: ({ startMs, endMs }) => ((startMs ?? endMs) === undefined ? 100 * DAY_MS : undefined),
  label: () => "article search",
  plausible: { read: [5, 250] },
  probe: () => ({ query: "earthquake" }),
  async load({ query, startMs, endMs }, io) {
    const parameters = {
      query,
      mode: "artlist",
      format: "json",
      // Always the maximum, so that every `max_records` shares one search.
      maxrecords: MAX_DOCUMENTS,
      sort: "DateDesc",
      // Its bounds are exclusive.
      startdatetime: startMs === undefined ? undefined : compactTime(startMs - SECOND_MS),
      enddatetime: endMs === undefined || endMs >= io.nowMs ? undefined : compactTime(endMs + SECOND_MS),
    };
    const articles = await io.fetch({ endpoint: doc, query: parameters }, async (reply) =>
      articlesIn(await reply.text()),
    );
    const records = await readRecords(articles, Article, toDocument);
    const value = sortedBy(records.value, ({ seendate, url }) => newestFirst(Number(seendate), url));
    return { ...records, value, dataAtMs: newest(value, ({ seendate }) => parseCompactTime(seendate)) };
  },
});
