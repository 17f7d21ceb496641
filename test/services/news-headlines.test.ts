import { describe, expect, test } from "vitest";
import { Settings } from "../../src/base/settings.js";
import { countriesNamedIn } from "../../src/models/country-mentions.js";
import { ownOutlets } from "../../src/providers/news-feeds/own-outlets.js";
import { everyCredential, HOUR, NOW, sourceOf, startApi } from "../support/api.js";

const LIST = "news/list-headlines";
const SUMMARIZE = "news/summarize-article";

const item = (title, link, hoursAgo) =>
  `<item><title><![CDATA[${title}]]></title><link>${link}</link><pubDate>${new Date(NOW - hoursAgo * HOUR).toUTCString()}</pubDate></item>`;
const rss = (...items) => ({ body: `<rss><channel><title>A</title>${items.join("")}</channel></rss>` });

/** BBC and Africanews answer, and every other feed is down. */
async function startWithTwoFeeds(env = {}) {
  const api = await startApi({ env });
  api.upstream.fail(({ url }) => !url.pathname.includes("chat"));
  api.upstream.answer(
    "world/africa",
    rss(
      item("Kenya&#039;s <b>port</b> reopens", "https://a.example/port?at_medium=RSS", 5),
      item("Port open again", "https://a.example/port#1", 4),
      item("Morning bulletin", "https://a.example/monday", 30),
      item("Morning bulletin", "https://a.example/tuesday", 2),
      item("A script", "javascript:alert(1)", 1),
    ),
  );
  api.upstream.answer(
    "africanews",
    rss(
      item("KENYA’S PORT REOPENS!", "https://b.example/?id=1", 3),
      item("From tomorrow", "https://b.example/?id=2", -24),
    ),
  );
  return api;
}

test("a story is listed once, as its first outlet has it, while other feeds are down", async () => {
  const { ok, walk } = await startWithTwoFeeds();
  const reply = await ok(LIST, { region: "Africa" });
  expect(reply.headlines.map(({ title, url, published_at }) => [title, url, published_at])).toEqual([
    ["Morning bulletin", "https://a.example/tuesday", NOW - 2 * HOUR],
    ["Kenya's port reopens", "https://a.example/port", NOW - 5 * HOUR],
    ["Morning bulletin", "https://a.example/monday", NOW - 30 * HOUR],
    ["From tomorrow", "https://b.example/?id=2", undefined],
  ]);
  expect(reply.headlines[1]).toMatchObject({ outlet: "BBC", other_outlets: ["Africanews"], countries: ["KE"] });
  const { state, note } = sourceOf(reply, "news-feeds");
  expect([state, note]).toEqual(["PARTIAL", expect.stringContaining("Premium Times (africa en)")]);
  expect(note).not.toMatch(/BBC|Africanews/);
  expect(await walk(LIST, { region: "africa", page_size: 1 }, "headlines")).toEqual(reply.headlines);
});

test("a language with no feed says so, and one that does not exist is refused", async () => {
  const { ok, call } = await startApi();
  expect(await ok(LIST, { language: "sw" })).toMatchObject({
    headlines: [],
    sources: [{ note: expect.stringContaining("No feed has this language") }],
  });
  expect((await call(LIST, { language: "french" })).status).toBe(400);
});

describe("an operator's feeds", () => {
  const read = (text) => new Settings({ WORLDMON_NEWS_FEEDS: text }, false).get(ownOutlets);

  test.each([",", ", ", "\r\n", ",\n  "])("may be separated by %j, and have commas in an address", (separator) => {
    const entries = ["A b = https://a.example/0,1.xml?x=1,2", "C=https://c.example  Region=Asia language=pt-BR", ""];
    expect(read(entries.join(separator))).toMatchObject([
      { name: "A b", address: "https://a.example/0,1.xml?x=1,2", region: "world" },
      { name: "C", address: "https://c.example", region: "asia", language: "pt" },
    ]);
  });

  test.each([
    ["https://a.example/feed", "entry 1: it must be like"],
    ["https://a.example/feed?to=https://b.example", "entry 1: it must be like"],
    ["A=https://a.example/feed,https://b.example/feed", "entry 2: it must be like"],
    ["A=https://a.example/feed;B=https://b.example", "comma before the next"],
    ["A=https://a.example B=https://b.example", "comma must come"],
    ["A=https://me:secret@a.example", "no user name"],
    ["A=https://a.example region=mars", "region must be one of"],
    ["A=https://a.example language=french", "language must be"],
    ["A=https://a.example encoding=latin-99", "encoding must be"],
  ])("%s is refused", (text, cause) => {
    expect(() => read(text)).toThrow(cause);
  });

  test("keep the token in their address out of replies and logs", async () => {
    const env = { WORLDMON_NEWS_FEEDS: "Ours=https://ours.example/feed?token=t0ps3cret region=oceania" };
    const { ok, upstream, logs } = await startApi({ env });
    upstream.answer("ours.example", ({ url }) => ({ status: 403, body: `refused ${url.search}` }));
    const reply = await ok(LIST, { region: "oceania" });
    expect(reply.sources[0].note).toMatch(/^Ours .*403/);
    expect(JSON.stringify(reply) + logs.join("")).not.toContain("t0ps3cret");
  });
});

describe("a summary of today's headlines", () => {
  const request = { provider: "cloud", todays_headlines: { region: "africa" } };

  test("gives the model the last day's stories as data, after the caller's, and lists them", async () => {
    const { ok, upstream } = await startWithTwoFeeds(everyCredential);
    const reply = await ok(SUMMARIZE, { ...request, headlines: ["Mine"] });
    const [instructions, data] = JSON.parse(upstream.requestsTo("groq")[0].body).messages;
    expect(JSON.parse(data.content).headlines).toEqual(["Mine", "Kenya's port reopens", "Morning bulletin"]);
    expect(instructions.content).not.toContain("Kenya");
    expect(reply.todays_headlines.map(({ url }) => url)).toEqual([
      "https://a.example/port",
      "https://a.example/tuesday",
    ]);
  });

  test("asks no model when nothing matches or no feed answers", async () => {
    const { ok, call, upstream } = await startWithTwoFeeds(everyCredential);
    expect(await ok(SUMMARIZE, { ...request, todays_headlines: { region: "africa", country: "per" } })).toMatchObject({
      fallback: true,
      reason: expect.stringContaining("No headline"),
    });
    expect((await call(SUMMARIZE, { ...request, todays_headlines: { region: "asia" } })).status).toBe(503);
    expect(upstream.requestsTo("groq")).toEqual([]);
  });
});

test.each([
  ["Floods in South Sudan and Papua New Guinea", "en", ["PG", "SS"]],
  ["Nigeria's border with Niger shuts", "en", ["NE", "NG"]],
  ["Iranians vote as U.S. and Guinea-Bissau watch", "en", ["GW", "IR", "US"]],
  ["Give us turkey for US$5 in the South China Sea", "en", []],
  ["Fire in New Mexico, and in Northern Ireland", "en", ["GB", "US"]],
  ["L’Allemagne et les Etats-Unis en Côte d'Ivoire", "fr", ["CI", "DE", "US"]],
  ["Russlands Angriff auf die Ukraine", "de", ["RU", "UA"]],
  ["Переговоры России с Украиной в Китае", "ru", ["CN", "RU", "UA"]],
  ["インドネシアで地震、タイトル戦は中止", "ja", ["ID"]],
  ["محادثات بين مصر وإيران", "ar", ["EG", "IR"]],
])("%s names its countries", (title, language, countries) => {
  expect(countriesNamedIn(title, language)).toEqual(countries);
});
