import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { StrategicRisk_Level as Level, Trend } from "../../gen/worldmon/intelligence/v1/intelligence_pb.js";
import { componentsOf } from "../../src/datasets/risk/components.js";
import { strategicRisks } from "../../src/datasets/risk/regions.js";
import { summaryOf } from "../../src/datasets/risk/summary.js";
import { packEventFile } from "../../src/models/gdelt/event-file.js";
import { changeSince, combine, reportsMeasure, withAdjustedWeights } from "../../src/models/risk-formula.js";
import { DAY, HOUR, MINUTE, NOW, sourceOf, startApi, temporaryDirectory } from "../support/api.js";
import { eventRow, publishEvents } from "../support/event-files.js";

const GET = "intelligence/get-risk-scores";
const LATEST = NOW - 5 * MINUTE;
const ONLY_GDELT = { WORLDMON_DISABLED_PROVIDERS: "ucdp,unhcr,world-bank,ioda,adsb-lol,opensky" };

const articles = (fips, { armed = 0, protest = 0, other = 0 }) =>
  [...Array(armed).fill("190"), ...Array(protest).fill("141"), ...Array(other).fill("040")].map((code) =>
    eventRow({ fips, code }),
  );

// 500 articles, of which 10 are on armed violence and 5 on protest. The US has more of each.
const NEWS = [...articles("UP", { armed: 3, other: 7 }), ...articles("US", { armed: 7, protest: 5, other: 478 })];

async function withNews(options = {}, files = { [LATEST]: NEWS }) {
  const api = await startApi({ env: ONLY_GDELT, ...options });
  publishEvents(api.upstream, files);
  return api;
}

describe("the formula", () => {
  test("ranks by share of a country's own coverage, not by volume", async () => {
    const reply = await (await withNews()).ok(GET);
    expect(reply).toMatchObject({
      formula_version: 2,
      history_error: "",
      cii_scores: [
        {
          region: "UA",
          // (3 + 100 × 0.02) / 110 is 45.5 % of 0.1, and (0 + 100 × 0.01) / 110 is 18.2 % of 0.05. Ten articles earn 1/11 of the weight.
          components: [
            {
              name: "armed_reports",
              score: 45.5,
              weight: 0.027,
              evidence: expect.stringContaining("3 of 10 articles"),
            },
            { name: "protest_reports", score: 18.2, weight: 0.009 },
          ],
          // (1.2285 + 0.1638) / 0.036, and the 0.964 that is unknown could add 96.4.
          combined_score: 38.7,
          coverage: 0.036,
          score_low: 1.4,
          score_high: 97.8,
          computed_at: NOW,
        },
        // (15.3 × 0.249 + 20.3 × 0.083) / 0.332
        { region: "US", combined_score: expect.closeTo(16.55, 0), coverage: 0.332 },
      ],
      strategic_risks: [
        {
          region: "Eastern Europe",
          score: 38.7,
          factors: ["Ukraine: not enough is known (38.7, led by armed_reports, on thin evidence)"],
        },
        { region: "Northern America", score: expect.closeTo(16.55, 0), level: "LOW" },
      ],
    });
    expect([reply.cii_scores[0].trend, reply.strategic_risks[0].level]).toEqual([undefined, undefined]);
  });

  test("an article counts once, and neither crime nor a bare mention of the country is armed violence", async () => {
    const rows = [
      ...[1, 2, 3].map((step) => eventRow({ url: "https://example.com/one", at: [50, step] })),
      eventRow({ role: "CRM", headline: "man killed in robbery" }),
      eventRow({ tone: 3 }),
      eventRow({ type: 1, headline: "minister visits ukraine" }),
    ];
    const { cii_scores } = await (await withNews({}, { [LATEST]: rows })).ok(GET);
    expect(cii_scores[0].components[0].evidence).toContain("1 of 4 articles");
  });

  test("files that were stored before reports were graded are left out", async () => {
    const file = (armed) =>
      packEventFile(LATEST, [], { byCountry: new Map([["US", { all: 100, armed, protest: 0 }]]) });
    const old = { ...file(40), isGraded: undefined };
    const of = async (...files) => (await componentsOf({ archive: { files, untilMs: LATEST } }, NOW)).get("US");
    // (1 + 100 × 0.01) / 200 is 10 % of 0.1.
    expect((await of(file(1), old)).armed_reports).toMatchObject({ score: 10, weight: 0.15 });
    expect(await of(old)).toBeUndefined();
  });

  test("the other components", async () => {
    const flight = (operatorCountry, onGround = false) => ({
      operatorCountry,
      onGround,
      location: { latitude: 15, longitude: 30 },
    });
    const death = (deathsBest, month) => ({ country: "SD", deathsBest, dateEnd: BigInt(Date.UTC(2026, month, 5)) });
    const outage = (severity, daysAgo) => ({
      ...{ country: "SD", severity },
      ...{ detectedAt: BigInt(NOW - 20 * DAY), endedAt: BigInt(NOW - daysAgo * DAY) },
    });
    const components = await componentsOf(
      {
        release: { month: 2026 * 12 + 7, events: [death(30, 7), death(1, 7), death(500, 6)] },
        displacement: {
          year: 2025,
          countries: [{ code: "SD", refugees: 10_000n, asylumSeekers: 10_000n, idps: 20_000n, stateless: 500n }],
        },
        populations: [{ countryCode: "SD", value: 1_000_000 }],
        outages: [outage(1, 1), outage(2, 6), outage(3, 8)],
        aircraft: {
          provider: "adsb-lol",
          snapshot: { flights: [flight("US"), flight("EG"), flight("SD"), flight(""), flight("US", true)] },
        },
      },
      NOW,
    );
    expect(components.get("SD")).toMatchObject({
      deaths: { score: 50.2, weight: 0.25 }, // ln 32 / ln 1001
      displacement: { score: 40, weight: 0.15 }, // √(0.04 / 0.25)
      outages: { score: 60, weight: 0.15 },
      military_flights: { score: 20, weight: 0.05 },
    });
    expect(components.get("SD").displacement.evidence).toBe(
      "40,000 people from it were displaced in 2025, against a population of 1,000,000",
    );
    // (12.55 + 6 + 9 + 1) / 0.6
    expect(combine(Object.values(components.get("SD")))).toBe(47.6);
    expect(components.get("NO")).toMatchObject({ deaths: { score: 0 }, outages: { score: 0 } });
    expect(Object.keys(components.get("AQ"))).toEqual(["outages"]);
  });

  test("other people in need of international protection count as displaced", async () => {
    const countries = [{ code: "VE", refugees: 300_000n, asylumSeekers: 0n, idps: 0n, othersInNeed: 6_000_000n }];
    const populations = [{ countryCode: "VE", value: 30_000_000 }];
    const components = await componentsOf({ displacement: { year: 2025, countries }, populations }, NOW);
    // √(0.21 / 0.25)
    expect(components.get("VE").displacement).toMatchObject({
      score: 91.7,
      evidence: expect.stringMatching(/^6,300,000 /),
    });
  });

  test("a region's factors state a tie with countries that they leave out", () => {
    const scores = ["DK", "FI", "NO", "SE"].map((region) => ({
      region,
      countryName: region,
      combinedScore: 0,
      coverage: 1,
      components: [{}],
    }));
    expect(strategicRisks(scores, new Map())[0].factors[0]).toBe("DK: 0, tied with 1 not listed");
  });

  test("a score stays within 0 to 100, and one more armed report never lowers it", () => {
    const counts = fc.tuple(fc.nat(5000), fc.integer({ min: 3, max: 50_000 }), fc.integer({ min: 0, max: 100 }));
    fc.assert(
      fc.property(counts, ([armed, others, worldPercent]) => {
        const score = (count) => reportsMeasure("armed_reports", count, count + others, worldPercent / 100).score;
        return score(armed) >= 0 && score(armed) <= score(armed + 1) && score(armed + 1) <= 100;
      }),
      { seed: 1 },
    );
  });

  test("a region starts from its worst country, and only the next two add to it", () => {
    const scores = Object.entries({ SY: 60, YE: 50, IQ: 30, JO: 20, UA: 45, PL: 0 }).map(([region, combinedScore]) => ({
      ...{ region, combinedScore, components: [{ name: "deaths", score: combinedScore, weight: 0.25 }] },
    }));
    // 60 + 40 × 80 / 400, up from 55 + 45 × 80 / 400 = 64.
    expect(strategicRisks(scores, new Map([["SY", 5]]))).toMatchObject([
      { region: "Western Asia", score: 68, trend: Trend.RISING },
      { region: "Eastern Europe", score: 45 },
    ]);
  });

  test("a level is not given when a thinly covered country decides it", () => {
    const levelWith = (faroes) => {
      const country = (region, combinedScore, coverage) => ({ region, combinedScore, coverage, components: [{}] });
      return strategicRisks([country("FO", faroes, 0.03), country("NO", 4, 0.9)], new Map())[0].level;
    };
    expect([levelWith(10), levelWith(30)]).toEqual([Level.LOW, undefined]);
  });

  test("no one report moves a score by 10 points", () => {
    const scoreOf = (armed, protest, all, worldShare) =>
      combine([
        reportsMeasure("armed_reports", armed, all, worldShare),
        reportsMeasure("protest_reports", protest, all, worldShare),
      ]);
    fc.assert(
      fc.property(fc.nat(5), fc.integer({ min: 3, max: 60 }), fc.nat(10), (reports, others, percent) => {
        const all = reports + others;
        const [before, ...after] = [
          [0, 0],
          [1, 0],
          [0, 1],
        ].map(([armed, protest]) => scoreOf(reports + armed, reports + protest, all, percent / 100));
        return Math.max(...after) - before < 10;
      }),
      { seed: 1 },
    );
  });

  test("an outage alone does not put an island with three articles beside the wars", () => {
    const outages = { score: 100, weight: 0.15 };
    const island = withAdjustedWeights({ armed_reports: { score: 10, weight: 0.017 }, outages });
    // 0.15 × 0.017 / 0.25, and (0.17 + 1) / 0.027 where the full weight would give 90.8.
    expect([island.outages.weight, combine(Object.values(island))]).toEqual([0.01, 43.3]);
    expect(withAdjustedWeights({ deaths: { score: 0, weight: 0.25 }, outages }).outages).toEqual(outages);
  });

  test("a component that comes or goes is no change", () => {
    const now = { deaths: { score: 50, weight: 0.25 }, outages: { score: 100, weight: 0.15 } };
    expect(changeSince({ deaths: 48, armed_reports: 0 }, now)).toBe(2);
    expect(changeSince({ outages: 0 }, now)).toBeUndefined();
  });
});

describe("missing inputs", () => {
  test("lower coverage, and do not pull the score towards calm", async () => {
    const { ok, upstream } = await withNews({ env: {} });
    upstream.fail(({ url }) => !url.host.includes("gdelt"));
    const reply = await ok(GET);
    expect(reply.cii_scores[0]).toMatchObject({ region: "UA", combined_score: 38.7, coverage: 0.036 });
    expect(sourceOf(reply, "ioda").state).toBe("UNAVAILABLE");
  });

  test("with nothing on conflict there is no score", async () => {
    const { call, upstream } = await startApi();
    upstream.fail(/gdelt|ucdp/);
    expect((await call(GET)).status).toBe(503);
  });

  test("an old copy of the outages is not read as none", async () => {
    const { ok, upstream, clock } = await startApi({ env: { WORLDMON_DISABLED_PROVIDERS: "gdelt" } });
    const names = async () => (await ok(GET, { region: "NO" })).cii_scores[0].components.map(({ name }) => name);
    expect(await names()).toContain("outages");
    upstream.fail("ioda");
    clock.advance({ hours: 25 });
    expect(await names()).not.toContain("outages");
  });
});

describe("thin evidence", () => {
  const scoreOf = (combinedScore, coverage, weights) => ({
    ...{ combinedScore, coverage, scoreLow: combinedScore * coverage },
    components: Object.entries(weights).map(([name, weight]) => ({ name, weight, score: combinedScore })),
  });

  test.each([
    [
      scoreOf(0, 0.4, { deaths: 0.25, outages: 0.15 }),
      "Not enough is known: there is no data on news of armed violence, displacement, news of protest or military flights.",
    ],
    [
      scoreOf(90, 0.4, { armed_reports: 0.3, protest_reports: 0.1 }),
      "Not enough is known: there is no data on deaths in organised violence, displacement, internet outages or military flights. What is known puts it at 36 of 100 or more.",
    ],
    [
      scoreOf(20, 0.55, { deaths: 0.25, displacement: 0.15, outages: 0.15 }),
      "20 of 100, led by deaths in organised violence. There is no data on news of armed violence, news of protest or military flights.",
    ],
  ])("summary %#", (score, words) => expect(summaryOf(score)).toBe(words));

  test("replies and briefs lead with it, for a thin score and for none", async () => {
    const { ok } = await withNews();
    const thin = await ok(GET, { region: "UA" });
    expect(thin.note).toMatch(/^Not enough is known: there is little news, and no data on deaths/);
    expect(thin.cii_scores[0]).toMatchObject({
      summary: thin.note,
      thin_evidence: true,
      missing_components: ["deaths", "displacement", "outages", "military_flights"],
    });
    expect((await ok(GET, { region: "NA" })).note).toMatch(/^Not enough is known/);
    for (const country_code of ["UA", "NA"]) {
      const { brief, risk_summary } = await ok("intelligence/get-country-intel-brief", { country_code });
      expect(risk_summary).toMatch(/^Not enough is known/);
      expect(brief).toMatch(/^# \w+\s+(## Risk\s+- )?Not enough is known/);
      expect(brief).not.toContain("38.7");
    }
  });
});

test("region is a country or a UN sub-region", async () => {
  const { ok, call } = await withNews();
  for (const region of ["ukr", "eastern europe", "EASTERN_EUROPE"]) {
    expect(await ok(GET, { region })).toMatchObject({
      cii_scores: [{ region: "UA" }],
      strategic_risks: [{ region: "Eastern Europe" }],
    });
  }
  expect((await ok(GET, { region: "Global" })).cii_scores).toHaveLength(2);
  const unscored = await ok(GET, { region: "NA" });
  expect([unscored.cii_scores, sourceOf(unscored, "gdelt").note]).toEqual([[], expect.stringContaining("to score NA")]);
  expect(await call(GET, { region: "xx" })).toMatchObject({
    status: 400,
    body: { message: expect.stringContaining("Western Asia") },
  });
});

describe("daily values", () => {
  test("outlive a restart, give the trend and the history, and expire", async () => {
    const dataDir = temporaryDirectory();
    const first = await withNews({ dataDir });
    await first.ok(GET);
    await first.close();

    first.clock.advance({ days: 1 });
    const { ok, app, clock } = await withNews(
      { dataDir, clock: first.clock },
      { [LATEST + DAY]: articles("UP", { other: 100 }) },
    );
    const [ukraine] = (await ok(GET, { region: "UA", history_days: 30 })).cii_scores;
    // Of 600 articles now, 110 are its own: (4.67 / 210 / 0.1 = 22.2) × 0.157 + (0.83 / 210 / 0.05 = 7.9) × 0.052, over 0.209
    expect(ukraine).toMatchObject({
      trend: "TREND_FALLING",
      history: [
        { date: "2026-10-14", combined_score: 38.7, coverage: 0.036 },
        { date: "2026-10-15", combined_score: 18.6, coverage: 0.209 },
      ],
    });
    expect((await ok(GET, { region: "UA", history_days: 1 })).cii_scores[0].history).toHaveLength(1);

    expect(await app.store.documents.count("risk-days")).toBe(2);
    clock.advance({ days: 89 });
    expect(await app.store.documents.count("risk-days")).toBe(1);
  });

  test("of version 1 are given with their version, now and as of a time, and make no trend", async () => {
    const { ok, app, clock } = await withNews();
    const stored = (id, score) => {
      const value = JSON.stringify({ UA: { score, coverage: 0.9, components: { armed_reports: score } } });
      return { collection: "risk-days", id, version: 0, value };
    };
    await app.store.documents.commit([
      stored("1:2026-10-12", 90),
      stored("1:2026-10-13", 80),
      stored("2:2026-10-13", 45),
    ]);
    const asked = { region: "UA", history_days: 3 };
    const [now] = (await ok(GET, asked)).cii_scores;
    expect(now.history.map((day) => [day.date, day.combined_score, day.formula_version])).toEqual([
      ["2026-10-12", 90, 1],
      ["2026-10-13", 45, 2],
      ["2026-10-14", 38.7, 2],
    ]);
    // 45.5 against version 2's 45. Against version 1's 90 it would be falling.
    expect(now.trend).toBe("TREND_STABLE");
    clock.advance({ minutes: 1 });
    expect((await ok(GET, { ...asked, as_of: NOW + 1000 })).cii_scores[0].history).toEqual(now.history);
  });

  test("a day's record is not replaced by one that knows much less", async () => {
    const dataDir = temporaryDirectory();
    const first = await startApi({ dataDir, env: { WORLDMON_DISABLED_PROVIDERS: "gdelt" } });
    await first.ok(GET);
    const stored = await first.app.store.documents.list("risk-days");
    await first.close();
    const { ok, app } = await withNews({ dataDir, now: NOW + HOUR });
    await ok(GET);
    expect(await app.store.documents.list("risk-days")).toEqual(stored);
  });

  test.each(["commit", "read"])("a store whose %s fails does not fail the scores", async (method) => {
    const { ok, app, logs } = await withNews();
    vi.spyOn(app.store.documents, method).mockRejectedValue(new Error("disk full"));
    expect(await ok(GET, { history_days: 5 })).toMatchObject({
      cii_scores: [{ combined_score: 38.7 }, {}],
      history_error: expect.stringContaining("failed"),
    });
    expect(logs.join()).toContain("disk full");
  });

  test("nor does one that hangs", async () => {
    const { ok, app, timing } = await withNews();
    vi.spyOn(app.store.documents, "read").mockReturnValue(new Promise(() => undefined));
    timing.refreshWaitMs = 1;
    expect(await ok(GET)).toMatchObject({
      cii_scores: { length: 2 },
      history_error: expect.stringContaining("failed"),
    });
  });
});
