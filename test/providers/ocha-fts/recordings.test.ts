import { expect, test } from "vitest";
import { sourceOf, startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

describeRecordings("ocha-fts", () => {
  test("gives the incoming total and ranks what is attributed", async () => {
    const { ok, upstream } = await startApi();
    upstream.answer("year=2020&limit", recording("ocha-fts", "flows-afghanistan-2020.json"));
    upstream.answer("groupby=location", recording("ocha-fts", "grouped-by-location.json"));
    upstream.answer("groupby=globalcluster", recording("ocha-fts", "grouped-by-sector.json"));

    const { summary } = await ok("giving/get-giving-summary", { year: 2020, limit: 100 });

    expect(summary).toMatchObject({ year: 2020, funding_usd: 725_591_299, pledged_usd: 0 });
    expect(summary.top_recipients.map(({ country }) => country)).toEqual(["LB", "JO", "TR", "IQ", "EG"]);
    // 914,816,010 of 2,219,513,358.
    expect(summary.top_recipients[0]).toMatchObject({ funding_usd: 914_816_010, share_percent: 41.22 });
    expect(summary.top_sectors).toContainEqual(expect.objectContaining({ name: "Health", funding_usd: 55_674_708 }));
    expect(summary.top_sectors.map(({ name }) => name)).not.toContain("Not specified");
    expect(upstream.requests.map(({ url }) => url.href).sort()).toEqual(
      [
        "2019&limit=1",
        "2020&groupby=globalcluster",
        "2020&groupby=location",
        "2020&groupby=organization",
        "2020&limit=1",
      ].map((query) => `https://api.hpc.tools/v1/public/fts/flow?year=${query}`),
    );
  });

  test("never takes a report by destination for donors", async () => {
    const { ok, upstream } = await startApi();
    const { body, text } = recording("ocha-fts", "grouped-by-location.json");
    upstream.answer("groupby=organization", { body: text().replace("report3", "report1") });
    upstream.answer("groupby=location", { body });
    const reply = await ok("giving/get-giving-summary");
    expect([reply.summary.top_donors, sourceOf(reply, "ocha-fts").state]).toEqual([[], "PARTIAL"]);
  });
});
