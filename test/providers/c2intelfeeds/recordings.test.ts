import { expect, test } from "vitest";

import { describeRecordings, recording } from "../../support/recordings.js";
import { threatsFrom } from "../../support/threats.js";

describeRecordings("c2intelfeeds", () => {
  test("serves each address with its family, and invents no time or place", async () => {
    const { threats, url } = await threatsFrom("drb-ra", recording("c2intelfeeds", "IPC2s-30day.csv"), {
      source: "C2_FEED",
    });
    expect(Object.keys(threats)).toHaveLength(11);
    const threat = threats["198.51.100.88"];
    expect(threat).toMatchObject({
      malware_family: "Powershell Empire",
      severity: "CRITICALITY_LEVEL_MEDIUM",
      country: "",
    });
    expect([threat.first_seen_at, threat.last_seen_at, threat.location]).toEqual([undefined, undefined, undefined]);
    expect(url).toBe("https://raw.githubusercontent.com/drb-ra/C2IntelFeeds/master/feeds/IPC2s-30day.csv");
  });
});
