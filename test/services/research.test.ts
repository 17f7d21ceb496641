import { describe, expect, test } from "vitest";
import { readAtom } from "../../src/providers/arxiv/atom.js";
import { arxivSearch } from "../../src/providers/arxiv/search.js";
import { json, text } from "../../src/sandbox/sample.js";
import { NOW, sourceOf, startApi } from "../support/api.js";

describe("papers", () => {
  const LIST = "research/list-arxiv-papers";
  const feed = (total, entries = "") =>
    `<feed><opensearch:totalResults>${total}</opensearch:totalResults>${entries}</feed>`;

  test.each([
    ["", "", "cat:cs.AI"],
    ["math", "", "cat:math.*"],
    ["physics.optics", "", "cat:physics.optics"],
    ["hep-th", 'Entropy "black hole"', 'cat:hep-th AND all:"black hole" AND all:entropy'],
    ["", 'x) or (z:y"', 'all:"z y" AND all:or AND all:x'],
    ["", 'agents AND "this OR that"', 'all:"this or that" AND all:agents'],
  ])("category %j and query %j search for %s", (category, query, search) => {
    expect(arxivSearch(category, query)).toBe(search);
  });

  test.each(["category=cooking", "category=hep-th.xx", "query=()", "query=llm OR agents", "query=au:smith"])(
    "%s is refused",
    async (fields) => {
      expect((await (await startApi()).call(LIST, fields)).status).toBe(400);
    },
  );

  test("a title of digits stays text, and references are decoded once", async () => {
    const entry = `<entry><id>http://arxiv.org/abs/solv-int/9901001v12</id><title>2048</title>
      <summary>G&#246;del &amp;lt;</summary><published>1999-01-01</published><updated>1999-01-01</updated></entry>`;
    expect((await readAtom(feed(1, entry))).value).toMatchObject([
      { id: "solv-int/9901001", title: "2048", summary: "Gödel &lt;" },
    ]);
  });

  test("a walk meets each paper once, although new ones arrive", async () => {
    const { ok, clock } = await startApi();
    const times = [];
    let cursor = "";
    do {
      const page = await ok(LIST, { cursor });
      if (!cursor) clock.advance({ hours: 30 });
      times.push(...page.papers.map((paper) => paper.published_at));
      cursor = page.pagination.cursor;
    } while (cursor);
    // The sample has one paper for each of the last 450 hours, so the oldest 30 are gone by the second page.
    expect(times).toEqual(Array.from({ length: 420 }, (_, hours) => Date.UTC(2026, 9, 14, 12 - hours)));
  });

  test("an empty page where papers match is a failure", async () => {
    const { call, upstream } = await startApi();
    upstream.answer("arxiv.org", text(feed(5)));
    expect((await call(LIST)).body.message).toContain("empty page");
  });

  test.each([406, 503])("status %i stops every search for a while", async (status) => {
    const { call, upstream } = await startApi();
    upstream.fail("arxiv.org", status);
    expect((await call(LIST)).headers.get("retry-after")).toBe("300");
    await call(LIST, { query: "other" });
    expect(upstream.requests).toHaveLength(1);
  });
});

describe("repositories", () => {
  const LIST = "research/list-trending-repos";

  test("a language cannot add to the search", async () => {
    const { call, upstream } = await startApi();
    expect((await call(LIST, { language: 'go" user:x' })).status).toBe(400);
    expect((await call(LIST, { language: "C++", period: "daily" })).body.repos[0].language).toBe("C++");
    expect(upstream.requests.map(({ url }) => url.searchParams.get("q"))).toEqual([
      'created:>2026-10-13T12:20:00Z is:public language:"c++"',
    ]);
  });

  const item = (language, stars = 1) => ({
    ...{ full_name: `${language}/${stars}`, language },
    ...{ stargazers_count: stars, forks_count: 0, created_at: "2026-10-13" },
  });

  test("a language that GitHub ignores does not list another, however common", async () => {
    const { ok, upstream } = await startApi();
    upstream.answer("github.com", json({ items: [item("Go", 3), item("Go", 2), item("Go"), item("Rust")] }));
    const reply = await ok(LIST, { language: "pyton" });
    expect(reply.repos).toEqual([]);
    expect(sourceOf(reply, "github").note).toContain('does not know the language "pyton"');
  });

  test.each([
    ["cpp", "C++"],
    ["jupyter-notebook", "Jupyter Notebook"],
  ])("%s is %s", async (language, name) => {
    const { ok, upstream } = await startApi();
    upstream.answer("github.com", json({ items: [item(name), item("Go")] }));
    expect((await ok(LIST, { language })).repos).toMatchObject([{ language: name }]);
  });
});

test("dead Hacker News items are left out, and those that fail are named", async () => {
  const { ok, upstream } = await startApi();
  upstream.answer("jobstories", json([6003, 6001, 6002, 6000]));
  upstream.answer("item/6001", json({ id: 6001, dead: true }));
  upstream.answer("item/6002", json(null));
  const reply = await ok("research/list-hackernews-items", { feed: "job" });
  expect(reply.items.map(({ id, comment_count }) => [id, comment_count])).toEqual([
    [6003, undefined],
    [6000, undefined],
  ]);
  expect(sourceOf(reply, "hacker-news")).toMatchObject({
    state: "PARTIAL",
    note: expect.stringContaining("item 6002"),
  });
});

test.each([
  ["a &lt; b &amp; c isn&#x27;t safe", "a < b & c isn't safe"],
  ["Vec<T> at AT&T, ?a&copy=1 and &amp;lt;", "Vec<T> at AT&T, ?a&copy=1 and &lt;"],
])("the title %j is served as %j", async (title, served) => {
  const { ok, upstream } = await startApi();
  upstream.answer("jobstories", json([1]));
  upstream.answer("item/1", json({ id: 1, title }));
  upstream.answer("conferences/", json([{ name: title, startDate: "2026-12-01", endDate: "2026-12-01" }]));
  const repository = { full_name: "a/b", stargazers_count: 1, forks_count: 0, created_at: "2026-10-14T00:00:00Z" };
  upstream.answer("api.github.com", json({ items: [{ ...repository, description: title }] }));
  upstream.answer(
    "api.gdeltproject.org",
    json({ articles: [{ url: "https://example.com", title, seendate: "20261014T110000Z" }] }),
  );
  expect([
    (await ok("research/list-hackernews-items", { feed: "job" })).items[0].title,
    (await ok("research/list-tech-events")).events[0].name,
    (await ok("research/list-trending-repos")).repos[0].description,
    (await ok("intelligence/search-news-documents", { query: "oil" })).documents[0].title,
  ]).toEqual(Array(4).fill(served));
});

describe("conferences", () => {
  const LIST = "research/list-tech-events";
  const event = (name, startDate, endDate, country) => ({ name, startDate, endDate, country, url: "javascript:x" });
  const today = event("Today", "2026-10-12", "2026-10-14", "U.K.");

  async function withFiles() {
    const api = await startApi();
    api.upstream.fail("conferences/", 404);
    api.upstream.answer("2026/rust", json([today, event("Over", "2026-10-13", "2026-10-13", "Ukraine")]));
    api.upstream.answer("2026/api", json([today]));
    api.upstream.answer("2027/api", json([event("Later", "2027-02-01", "2027-02-01", "U.S.A.")]));
    return api;
  }

  test("filters by day, topic and country", async () => {
    const { ok } = await withFiles();
    const names = async (fields) => (await ok(LIST, fields)).events.map(({ name }) => name);
    expect((await ok(LIST)).events).toMatchObject([
      { topics: ["api", "rust"], country: "GB", url: "" },
      { name: "Later" },
    ]);
    expect(await names({ start: Date.UTC(2026, 9, 15) })).toEqual(["Later"]);
    expect(await names({ end: NOW - 1 })).toEqual(["Today", "Over"]);
    expect(await names({ country: "UK", start: 0 })).toEqual(["Today"]);
    expect(await names({ topic: "Rust" })).toEqual(["Today"]);
  });

  test("a file that fails keeps its last events, and is named", async () => {
    const { ok, upstream, clock } = await withFiles();
    await ok(LIST);
    upstream.fail("2027/api");
    clock.advance({ days: 2 });
    const reply = await ok(LIST);
    expect(reply.events).toMatchObject([{ name: "Later" }]);
    expect(sourceOf(reply, "tech-events")).toMatchObject({
      state: "PARTIAL",
      note: expect.stringContaining("2027/api"),
    });
  });
});
