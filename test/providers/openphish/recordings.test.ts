import { expect, test } from "vitest";

import { describeRecordings, recording } from "../../support/recordings.js";
import { threatsFrom } from "../../support/threats.js";

describeRecordings("openphish", () => {
  test("serves each URL whole", async () => {
    const reply = recording("openphish", "feed.txt");
    const { threats, url } = await threatsFrom("openphish", reply, { source: "URL_FEED", type: "PHISHING" });
    expect(Object.keys(threats).sort()).toEqual(reply.text().trim().split("\n").sort());
    expect(url).toBe("https://raw.githubusercontent.com/openphish/public_feed/refs/heads/main/feed.txt");
  });
});
