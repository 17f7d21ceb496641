import { expect, test } from "vitest";
import { sourceOf, startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";
import { answerFromSamples } from "../../support/samples.js";

const LIST = "intelligence/list-travel-advisories";

describeRecordings("travel-advisories", () => {
  test("reads the US register by name and link, not by its country tags", async () => {
    const { ok, upstream } = await startApi({ now: "2026-10-28" });
    // The recording is cut to 7 items, so invented ones on other countries make it whole.
    upstream.answer("travel.state.gov", (request) => {
      const others = answerFromSamples(request)
        .body.match(/<item>.*?<\/item>/gs)
        .filter((item) => !/destination\.(irn|qat|ukr|pse|tgo|ton)/.test(item));
      const real = recording("travel-advisories", "us-state.xml");
      return { ...real, body: real.text().replace("</channel>", `${others.join("")}</channel>`) };
    });
    const { advisories } = await ok(LIST, { issuer: "us", page_size: 1000 });
    const real = advisories.filter(({ url }) => url.includes("travel.state.gov"));
    expect(real.map(({ id, countries, level, updated_at }) => [id, countries, level, updated_at])).toEqual([
      ["us-ir", ["IR"], 4, Date.UTC(2026, 9, 23)],
      ["us-gaza", ["PS"], 4, Date.UTC(2026, 7, 26)],
      ["us-qa", ["QA"], 3, Date.UTC(2026, 9, 23)],
      ["us-tg", ["TG"], 2, Date.UTC(2026, 2, 9)],
      ["us-to", ["TO"], 1, Date.UTC(2024, 11, 2)],
      ["us-ua", ["UA"], 4, Date.UTC(2026, 7, 28)],
    ]);
    expect(real[1].is_part_of_country).toBe(true);
    expect(real[2]).toMatchObject({
      advice: "Level 3: Reconsider Travel",
      summary: "Reconsider travel to Qatar due to risk of armed conflict.",
    });
    expect(real[4].url).toMatch(/destination\.ton\.html$/);
  });

  test("takes a US register of 7 items for a failure", async () => {
    const { call, upstream } = await startApi();
    upstream.answer("travel.state.gov", recording("travel-advisories", "us-state.xml"));
    const { status, body } = await call(LIST, { issuer: "US" });
    expect([status, body.message]).toEqual([503, expect.stringContaining("no whole register")]);
  });

  test("reads the UK's index and pages, and names the pages that failed", async () => {
    const { ok, upstream } = await startApi({ now: "2025-12-11" });
    const index = recording("travel-advisories", "uk-index-example.json").json();
    for (const [slug, file] of [
      ["haiti", "uk-haiti.json"],
      ["antarctica", "uk-no-parts-example.json"],
    ]) {
      const page = recording("travel-advisories", file);
      index.links.children.unshift(page.json());
      upstream.answer(`advice/${slug}`, page);
    }
    upstream.answer(/foreign-travel-advice$/, { body: JSON.stringify(index) });
    const reply = await ok(LIST, { issuer: "UK" });
    expect(reply.advisories).toMatchObject([
      { id: "gb-aq", alert_statuses: [], advice: "No warning against travel" },
      {
        id: "gb-ht",
        countries: ["HT"],
        alert_statuses: ["avoid_all_travel_to_whole_country"],
        advice: "Avoid all travel to whole country",
        latest_change: expect.stringMatching(/^New information about dual nationals/),
        updated_at: Date.UTC(2025, 11, 10, 13, 57, 3),
        url: "https://www.gov.uk/foreign-travel-advice/haiti",
      },
    ]);
    expect(reply.advisories[1]).not.toHaveProperty("level");
    expect(sourceOf(reply, "travel-advisories")).toMatchObject({
      state: "PARTIAL",
      note: expect.stringContaining("Afghanistan, Austria, Finland, India, Malaysia, Spain, São Tomé and Principe"),
    });
  });
});
