import { expect, test } from "vitest";
import { sourceOf, startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

async function ask(file, id) {
  const { ok, upstream } = await startApi({ now: "2026-10-21T00:00Z" });
  upstream.answer("api.first.org", recording("first-epss", file));
  return ok("cyber/list-vulnerabilities", { id });
}

describeRecordings("first-epss", () => {
  test("joins a score by its CVE", async () => {
    const { vulnerabilities } = await ask("scores.json", "CVE-2023-6553");
    expect(vulnerabilities[0].epss).toEqual({
      probability: 0.97846,
      percentile: 0.99909,
      scored_at: Date.UTC(2026, 9, 20),
    });
  });

  test("no score is unknown, and not 0", async () => {
    const reply = await ask("scores-empty.json", "CVE-2099-0001");
    expect(reply.vulnerabilities[0]).not.toHaveProperty("epss");
    expect(sourceOf(reply, "first-epss").note).toContain("no EPSS score for CVE-2099-0001");
  });
});
