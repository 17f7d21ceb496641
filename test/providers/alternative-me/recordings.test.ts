import { expect, test } from "vitest";
import { startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

describeRecordings("alternative-me", () => {
  test.each([
    [
      "fng-latest.json",
      "2026-11-26T16:00:00Z",
      { status: "BEARISH", value: 11, label: "Extreme Fear", as_of: Date.UTC(2026, 10, 26) },
    ],
    [
      "fng-two-days.json",
      "2026-04-27T16:00:00Z",
      {
        value: 47,
        label: "Neutral",
        history: [
          { date: "2026-04-26", value: 33 },
          { date: "2026-04-27", value: 47 },
        ],
      },
    ],
  ])("takes the first reading of %s as the latest", async (file, now, expected) => {
    const { ok, upstream } = await startApi({ now });
    upstream.answer("alternative.me", recording("alternative-me", file));
    expect((await ok("economic/get-macro-signals")).signals.fear_greed).toMatchObject(expected);
    expect(upstream.requestsTo("alternative.me")[0].url.href).toBe(
      "https://api.alternative.me/fng/?limit=30&format=json",
    );
  });
});
