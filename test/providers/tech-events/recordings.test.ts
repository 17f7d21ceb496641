import { expect, test } from "vitest";
import { startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

const BASE = "https://raw.githubusercontent.com/tech-conferences/conference-data/main/conferences";

describeRecordings("tech-events", () => {
  test("merges the topics' files, and knows every country's spelling", async () => {
    const { walk, upstream } = await startApi();
    upstream.fail(BASE, 404);
    const rows = ["2026-general", "2026-security", "2026-devops", "2027-general"].flatMap((name) => {
      const reply = recording("tech-events", `${name}.json`);
      upstream.answer(`${BASE}/${name.replace("-", "/")}.json`, reply);
      return reply.json();
    });

    const events = await walk("research/list-tech-events", { start: 0 }, "events");

    expect(events).toHaveLength(
      new Set(rows.map((row) => `${row.name} ${row.startDate} ${row.city}`.toLowerCase())).size,
    );
    expect(events.filter(({ country, country_name }) => country_name && !country)).toEqual([]);
    expect(events.filter(({ topics }) => topics.length > 1)).not.toEqual([]);
    expect(events.find(({ id }) => id === "2026-02-18-developerweek-san-jose-ca")).toMatchObject({
      end_date: "2026-02-20",
      country: "US",
      online: false,
    });
  });
});
