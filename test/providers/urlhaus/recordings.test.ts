import { expect, test } from "vitest";

import { describeRecordings, recording } from "../../support/recordings.js";
import { threatsFrom } from "../../support/threats.js";

describeRecordings("urlhaus", () => {
  test("serves each URL, and takes a family only from a tag that is one", async () => {
    const fields = { source: "URL_FEED", type: "MALWARE_HOST" };
    const { threats, url, headers } = await threatsFrom("urlhaus", recording("urlhaus", "urls-recent.json"), fields);
    expect(Object.values(threats)).toMatchObject([
      {
        indicator: "http://192.0.2.57:41776/bin.sh",
        malware_family: "",
        tags: [],
        first_seen_at: Date.UTC(2026, 6, 27, 5, 2, 8),
      },
      { indicator: "http://files.example.com/main_mpsl", malware_family: "Mirai", severity: "CRITICALITY_LEVEL_HIGH" },
      {
        malware_family: "Mozi",
        tags: ["32-bit", "elf", "mips", "Mozi"],
        indicator_type: "CYBER_THREAT_INDICATOR_TYPE_URL",
      },
    ]);
    expect([url, headers["auth-key"]]).toEqual([
      "https://urlhaus-api.abuse.ch/v1/urls/recent/limit/1000/",
      "sandbox-urlhaus_auth_key",
    ]);
  });
});
