import { expect, test } from "vitest";
import { json } from "../../../src/sandbox/sample.js";
import { NOW, startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

const GITHUB = "https://www.githubstatus.com/api/v2/status.json";
const AZURE = "https://azure.status.microsoft/en-us/status/feed/";
const SLACK = "https://slack-status.com/api/v2.0.0/current";

async function statusOf(id, address, reply) {
  const { ok, upstream } = await startApi();
  upstream.failAllWith(404);
  upstream.answer(({ url }) => url.href === address, reply);
  return (await ok("infrastructure/list-service-statuses")).statuses.find((service) => service.id === id);
}

describeRecordings("status-pages", () => {
  test.each([
    ["statuspage-status-none.json", "github", GITHUB, "OPERATIONAL", "All Systems Operational"],
    ["statuspage-status-maintenance.json", "github", GITHUB, "MAINTENANCE", "Under Maintenance"],
    [
      "aws-currentevents.utf16be.bin",
      "aws",
      "https://health.aws.amazon.com/public/currentevents",
      "PARTIAL_OUTAGE",
      "Multiple services (UAE): Increased Error Rates; Multiple services (Bahrain): Increased Error Rates",
    ],
    ["gcp-incidents.json", "gcp", "https://status.cloud.google.com/incidents.json", "OPERATIONAL", "No open incident"],
    ["azure-feed-empty.xml", "azure", AZURE, "OPERATIONAL", "No open incident"],
    ["azure-feed-incident.xml", "azure", AZURE, "DEGRADED", "Active - Virtual Machines in West Europe"],
    ["slack-current.json", "slack", SLACK, "OPERATIONAL", "No open incident"],
    [
      "statusio-gitlab.json",
      "gitlab",
      "https://status-api.hostedstatus.com/1.0/status/5b36dc6502d06804c08349f7",
      "OPERATIONAL",
      "Operational",
    ],
  ])("%s", async (file, id, address, status, description) => {
    expect(await statusOf(id, address, recording("status-pages", file))).toMatchObject({
      status,
      description,
      checked_at: NOW,
      latency_ms: expect.any(Number),
    });
  });

  test("a recorded Slack incident, were it open, is DEGRADED", async () => {
    const [incident] = recording("status-pages", "slack-history.json").json();
    expect(await statusOf("slack", SLACK, json({ status: "active", active_incidents: [incident] }))).toMatchObject({
      status: "DEGRADED",
      description: incident.title.trim(),
    });
  });
});
