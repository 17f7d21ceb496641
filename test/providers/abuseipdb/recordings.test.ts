import { expect, test } from "vitest";

import { describeRecordings, recording } from "../../support/recordings.js";
import { threatsFrom } from "../../support/threats.js";

describeRecordings("abuseipdb", () => {
  const read = (file) => threatsFrom("abuseipdb", recording("abuseipdb", file), { source: "IP_REPUTATION" });

  test("serves each address, with no first sighting", async () => {
    const { threats, url, headers } = await read("blacklist.json");
    expect(threats).toMatchObject({
      "198.51.100.186": {
        country: "US",
        severity: "CRITICALITY_LEVEL_HIGH",
        last_seen_at: Date.UTC(2026, 3, 25, 17, 17, 2),
      },
    });
    expect(threats["198.51.100.186"]).not.toHaveProperty("first_seen_at");
    expect(url).toBe("https://api.abuseipdb.com/api/v2/blacklist?limit=500");
    expect(headers).toMatchObject({ key: "sandbox-abuseipdb_api_key", accept: "application/json" });
  });

  test.each([
    ["error-401.json", "Authentication failed"],
    ["error-429.json", "Daily rate limit"],
  ])("reports %s", (file, cause) => expect(read(file)).rejects.toThrow(cause));
});
