import { expect } from "vitest";
import { HOUR, NOW } from "../../support/api.js";

export default {
  "news/list-headlines": {
    base: { region: "africa" },
    changes: { country: "UA", region: "oceania", language: "fr", since: NOW - 8 * HOUR },
  },
  "news/summarize-article": {
    base: { provider: "local", headlines: ["Port closed after a storm", "Grain prices rise"] },
    changes: {
      provider: "cloud",
      headlines: ["Rail strike ends"],
      mode: "analysis",
      geo_context: "Two ships are adrift nearby",
      variant: "tech",
      lang: "fr",
      todays_headlines: { region: "oceania" },
    },
    offline: (body) => expect(body).toMatchObject({ summary: "", fallback: true, reason: expect.stringMatching(/./) }),
  },
};
