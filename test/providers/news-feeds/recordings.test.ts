import { expect, test } from "vitest";
import { startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

async function list(file, now, options = "") {
  const env = { WORLDMON_NEWS_FEEDS: `Recorded=https://recorded.example/feed region=oceania ${options}` };
  const { ok, upstream } = await startApi({ now, env });
  upstream.failAllWith(404);
  upstream.answer("recorded.example", recording("news-feeds", file));
  return ok("news/list-headlines", { region: "oceania" });
}

describeRecordings("news-feeds", () => {
  test("reads RSS 2.0, and gives a story that is listed twice once", async () => {
    const { headlines } = await list("bbc-rss2.xml", "2026-04-25T19:05Z");
    expect(headlines).toHaveLength(26);
    expect(headlines[0]).toMatchObject({
      title: "Watch: How one orangutan braved new bridge to unite his split community",
      url: "https://www.bbc.com/news/videos/ckgerdnvm2xo",
      published_at: Date.UTC(2026, 3, 25, 18, 23, 45),
      language: "en",
      countries: [],
    });
    const countriesOf = (words) => headlines.find(({ title }) => title.includes(words)).countries;
    expect([countriesOf("Seven dead"), countriesOf("Explosions and gunfire")]).toEqual([["RU", "UA"], ["ML"]]);
  });

  test("reads RSS 1.0", async () => {
    const { headlines } = await list("dw-rdf.xml", "2026-08-14");
    expect(headlines).toHaveLength(4);
    expect(headlines[0]).toMatchObject({
      title: "Can we go green without forever chemicals?",
      url: "https://www.dw.com/en/can-we-go-green-without-forever-chemicals/a-77888704",
      published_at: Date.UTC(2026, 7, 13, 7, 13),
      language: "en",
    });
  });

  test("reads Atom", async () => {
    const { headlines } = await list("heise-atom.xml", "2026-04-26", "language=de");
    expect(headlines).toHaveLength(15);
    expect(headlines[0]).toMatchObject({
      title: "Top 10: Das beste günstige Tablet im Test",
      url: expect.stringMatching(/^https:\/\/www\.heise\.de\/.*\/wq0c4t9$/),
      published_at: Date.UTC(2026, 3, 25, 18),
    });
  });

  test("reads Latin-1 and Portuguese dates when told to, and otherwise asks for the encoding", async () => {
    const { headlines } = await list("uol-latin1.xml", "2018-09-25", "language=pt-BR encoding=ISO-8859-1");
    expect(headlines[0]).toMatchObject({
      title: "Ibope: Bolsonaro perde de Haddad, Ciro e Alckmin em simulações de 2º turno",
      published_at: Date.UTC(2018, 8, 24, 22, 42, 40),
    });
    expect((await list("uol-latin1.xml", "2018-09-25")).sources[0].note).toContain("set its encoding");
  });
});
