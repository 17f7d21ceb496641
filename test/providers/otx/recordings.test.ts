import { expect, test } from "vitest";

import { describeRecordings, recording } from "../../support/recordings.js";
import { threatsFrom } from "../../support/threats.js";

describeRecordings("otx", () => {
  const read = (file) =>
    threatsFrom("otx", recording("otx", file), { source: "COMMUNITY_EXCHANGE" }, "2026-04-28T00:00Z");

  test("serves the active addresses, domains and URLs of a report", async () => {
    const { threats, url, headers } = await read("pulses-subscribed.json");
    expect(Object.keys(threats).sort()).toEqual([
      "192.0.2.10",
      "2001:db8::10",
      "example.test",
      "http://example.com/a/b.php?x=1",
    ]);
    expect(threats["192.0.2.10"]).toMatchObject({
      type: "CYBER_THREAT_TYPE_C2_SERVER",
      malware_family: "WHIRLPOOL",
      tags: ["backdoor", "malware"],
      first_seen_at: Date.UTC(2026, 3, 27, 10, 10),
      last_seen_at: Date.UTC(2026, 3, 27, 11, 0, 18, 855),
    });
    expect([decodeURIComponent(url), headers["x-otx-api-key"]]).toEqual([
      "https://otx.alienvault.com/api/v1/pulses/subscribed?limit=20&page=1&modified_since=2026-04-21T00:00:00",
      "sandbox-otx_api_key",
    ]);
  });

  test("reports a wrong key", () => expect(read("error-403.json")).rejects.toThrow("Authentication required"));
});
