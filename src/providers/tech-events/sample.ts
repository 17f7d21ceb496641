import { DAY_MS, isoDate } from "../../base/time.js";
import { noise, type Sample, text } from "../../sandbox/sample.js";

const TOPICS = ["data", "devops", "general", "javascript", "python", "security"];
const VENUES = [
  { city: "Berlin", country: "Germany" },
  { city: "Portland, OR", country: "U.S.A." },
  { city: "London", country: "U.K." },
  { city: "Nairobi", country: "Kenya" },
  { city: "Tokyo", country: "Japan" },
  { online: true },
];

export const sample: Sample = {
  hosts: ["raw.githubusercontent.com"],
  answer({ url }) {
    const [, year, topic = ""] = /\/conference-data\/main\/conferences\/(\d+)\/(\w+)\.json/.exec(url.pathname) ?? [];
    if (!TOPICS.includes(topic)) return undefined;
    const events = VENUES.map((venue, index) => {
      const startMs = Date.UTC(Number(year), 2 * index, 1 + Math.floor(noise(topic, index) * 55));
      const days = { startDate: isoDate(startMs), endDate: isoDate(startMs + 2 * DAY_MS) };
      return { name: `Sample ${topic} days`, url: `https://example.org/${topic}`, ...days, online: false, ...venue };
    });
    return text(JSON.stringify(events));
  },
};
