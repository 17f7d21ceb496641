import { create } from "@bufbuild/protobuf";
import { z } from "zod";
import { type Repository, RepositorySchema } from "../../../gen/worldmon/research/v1/research_pb.js";
import { sortedBy } from "../../base/order.js";
import { credential } from "../../base/settings.js";
import { DAY_MS, HOUR_MS, isoSecond, MINUTE_MS, SECOND_MS } from "../../base/time.js";
import { defineFeed } from "../../feeds/feed.js";
import { maybeTitle } from "../../feeds/markup.js";
import { maybeLink, maybeText, newest, readRecords, utcTime } from "../../feeds/records.js";
import { Failure } from "../../upstream/failure.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { Reply } from "../../upstream/reply.js";
import type { ProviderModule } from "../module.js";

const token = credential(
  "GITHUB_TOKEN",
  "Raises GitHub's limit from 10 to 30 searches a minute. It needs no permissions.",
  "https://github.com/settings/personal-access-tokens",
);

export const github = defineProvider({
  id: "github",
  name: "GitHub",
  url: "https://github.com",
  attribution: "GitHub",
  licence: "GitHub Terms of Service",
  commercialUse: "unclear",
  settings: [token],
  quotas: (settings) => [{ calls: settings.get(token) ? 30 : 10, perMs: MINUTE_MS }],
});

const search: Endpoint = {
  id: "search",
  baseUrl: "https://api.github.com/search/repositories",
  concurrency: 1,
  maxQueue: 30,
};

const SearchResult = z.object({ incomplete_results: z.boolean().optional(), items: z.array(z.unknown()) });
const Item = z.object({
  full_name: z.string().min(1),
  html_url: maybeLink,
  description: maybeTitle,
  language: maybeText,
  stargazers_count: z.int32(),
  forks_count: z.int32(),
  created_at: utcTime,
  topics: z.array(z.string()).catch([]),
});

function toRepository(item: z.infer<typeof Item>): Repository {
  return create(RepositorySchema, {
    fullName: item.full_name,
    description: item.description,
    language: item.language,
    stars: item.stargazers_count,
    forks: item.forks_count,
    topics: item.topics,
    createdAt: BigInt(item.created_at),
    url: item.html_url,
  });
}

/** Short names in common use, and GitHub's own for each. */
// biome-ignore format: a table
const LANGUAGE_NAMES = new Map(Object.entries({
  bash: "shell", cpp: "c++", csharp: "c#", fsharp: "f#", golang: "go", js: "javascript", objc: "objective-c",
  py: "python", sh: "shell", ts: "typescript",
}));

const hyphenated = (language: string): string => language.toLowerCase().replaceAll(" ", "-");

/** A 403 is a rate limit only if its headers or body say so. The body holds this server's address, so it is not quoted. */
async function toFailure(reply: Reply, nowMs: number): Promise<Failure> {
  const { status, headers } = reply;
  const isSpent = headers["x-ratelimit-remaining"] === "0";
  const isRateLimit = status === 429 || isSpent || headers["retry-after"] || /rate limit/i.test(await reply.text());
  if (!isRateLimit) return new Failure("refused", `answered ${status}`, { status });
  const resetMs = isSpent ? Number(headers["x-ratelimit-reset"]) * SECOND_MS - nowMs : 0;
  const waitMs = Number(headers["retry-after"]) * SECOND_MS || resetMs;
  const retryAfterMs = waitMs > 0 ? Math.min(waitMs, DAY_MS) : MINUTE_MS;
  return new Failure("rate_limited", `answered ${status}, its rate limit`, { retryAfterMs });
}

/** The most starred repositories of those created in the last `days`. An empty language is every language. */
export const githubNewRepositories = defineFeed<{ language: string; days: number }, Repository[]>({
  id: "github/new-repositories",
  provider: github,
  lookup: true,
  keepForMs: 7 * DAY_MS,
  freshForMs: () => HOUR_MS,
  maxContentAgeMs: ({ days }) => (days + 7) * DAY_MS,
  plausible: { read: [30, 100] },
  probe: () => ({ language: "", days: 7 }),
  async load({ language: asked, days }, io) {
    const language = LANGUAGE_NAMES.get(asked) ?? asked;
    const secret = io.settings.get(token);
    const q = `created:>${isoSecond(io.nowMs - days * DAY_MS)} is:public${language && ` language:"${language}"`}`;
    const request = {
      endpoint: search,
      query: { q, sort: "stars", order: "desc", per_page: 100 },
      headers: { accept: "application/vnd.github+json", authorization: secret && `Bearer ${secret}` },
      accept: language ? [403, 422, 429] : [403, 429],
    };
    const found = await io.fetch(request, async (reply) => {
      if (reply.status === 422) throw new Failure("bad_query", `does not accept the language "${language}"`);
      if (reply.status >= 400) throw await toFailure(reply, io.nowMs);
      return reply.json(SearchResult);
    });
    if (found.items.length === 0 && (!language || found.incomplete_results))
      throw new Failure("unreadable", "answered without any repository");
    const records = await readRecords(found.items, Item, toRepository);
    // GitHub ignores a language that it does not know.
    const kept = records.value.filter((each) => !language || hyphenated(each.language) === hyphenated(language));
    return {
      ...records,
      value: sortedBy(kept, ({ stars, fullName }) => [-stars, fullName]),
      dataAtMs: newest(kept, ({ createdAt }) => createdAt),
      note:
        records.read > 0 && kept.length === 0 ? `It does not know the language "${language}" by that name` : undefined,
      partial: found.incomplete_results ? "Its search timed out, so repositories may be missing" : undefined,
    };
  },
});

export default {
  provider: github,
  feeds: [githubNewRepositories],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
