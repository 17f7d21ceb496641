import { expect, test } from "vitest";

import { describeRecordings, recording } from "../../support/recordings.js";
import { threatsFrom } from "../../support/threats.js";

describeRecordings("feodo-tracker", () => {
  test("serves each server, with its times in UTC", async () => {
    const reply = recording("feodo-tracker", "ipblocklist.json");
    const { threats, url, headers } = await threatsFrom("feodotracker", reply, { source: "BOTNET_TRACKER" });
    expect(Object.keys(threats)).toEqual([
      "192.0.2.11",
      "192.0.2.10",
      "203.0.113.14",
      "198.51.100.12",
      "198.51.100.13",
    ]);
    expect(threats["192.0.2.11"]).toMatchObject({
      type: "CYBER_THREAT_TYPE_C2_SERVER",
      // Marked online, but last reached seven months before.
      severity: "CRITICALITY_LEVEL_HIGH",
      country: "US",
      malware_family: "QakBot",
      tags: ["port:443", "online"],
      first_seen_at: Date.UTC(2025, 11, 30, 13, 56, 31),
      last_seen_at: Date.UTC(2026, 2, 12),
    });
    expect([url, headers["auth-key"]]).toEqual([
      "https://feodotracker.abuse.ch/downloads/ipblocklist.json",
      "sandbox-urlhaus_auth_key",
    ]);
  });
});
