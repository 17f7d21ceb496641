import { expect, test } from "vitest";
import { exploitedAssessments } from "../../../src/providers/nvd/index.js";
import { startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

describeRecordings("nvd", () => {
  test.each([
    [
      "one-kev-listed.json",
      "CVE-2021-26855",
      "2021-03-03T00:15:12.103Z",
      { score: 9.8, version: "3.1", severity: "CRITICAL" },
    ],
    // The vendor's 9.9 is marked primary.
    ["page-2026.json", "CVE-2026-69399", "2026-09-17T23:18:18.793Z", { score: 9.8, source: "nvd@nist.gov" }],
    ["page-2026.json", "CVE-2026-102212", "2026-10-31T16:16:52.553Z", { score: 8.4, version: "4.0", severity: "HIGH" }],
  ])("%s gives the score of %s", async (file, id, published, cvss) => {
    const { ok, upstream } = await startApi();
    upstream.answer("nvd.nist.gov", recording("nvd", file));
    const { vulnerabilities } = await ok("cyber/list-vulnerabilities", { id });
    expect(vulnerabilities).toMatchObject([{ id, published_at: Date.parse(published), cvss }]);
    expect(upstream.requestsTo("nvd.nist.gov").map(({ url }) => url.search)).toEqual([`?cveId=${id}`]);
  });

  test("reads a whole page, in which three CVEs have no score", async () => {
    const { load, upstream } = await startApi();
    upstream.answer("nvd.nist.gov", recording("nvd", "page-2023.json"));
    const { value, read, dropped } = await load(exploitedAssessments);
    expect([read, dropped, [...value.values()].filter(({ cvss }) => !cvss).length]).toEqual([38, 0, 3]);
  });
});
