import { expect, test } from "vitest";
import { sourceOf, startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

const LIST = "cyber/list-vulnerabilities";

describeRecordings("cisa-kev", () => {
  test("lists every entry as published, with names trimmed", async () => {
    const { ok, walk, upstream } = await startApi({ now: "2025-08-26T00:00Z" });
    upstream.answer("cisa.gov", recording("cisa-kev", "catalog-2025.json"));

    const all = await walk(LIST, {}, "vulnerabilities");
    const git = await ok(LIST, { id: "cve-2025-48384" });

    expect(new Set(all.map(({ id }) => id)).size).toBe(142);
    expect(all.find(({ id }) => id === "CVE-2024-30088").product).toBe("Windows");
    expect(git.vulnerabilities).toMatchObject([
      {
        vendor: "Git",
        name: "Git Link Following Vulnerability",
        known_exploited: true,
        added_at: Date.UTC(2025, 7, 25),
        due_at: Date.UTC(2025, 8, 15),
        cwes: ["CWE-59", "CWE-436"],
      },
    ]);
    expect(git.vulnerabilities[0]).not.toHaveProperty("used_by_ransomware");
    expect(sourceOf(git, "cisa-kev")).toMatchObject({ state: "FRESH", data_at: Date.UTC(2025, 7, 25) });
    expect(upstream.requestsTo("api.first.org")).toHaveLength(2);
  });

  test("reads the format of 2026 from the mirror when the site refuses", async () => {
    const { ok, upstream } = await startApi({ now: "2026-11-01T00:00Z" });
    upstream.fail("cisa.gov", 403);
    upstream.answer("cisagov/kev-data", recording("cisa-kev", "catalog-2026.json"));
    expect((await ok(LIST)).vulnerabilities).toContainEqual(
      expect.objectContaining({ id: "CVE-2026-118527", product: "Connect Secure" }),
    );
  });
});
