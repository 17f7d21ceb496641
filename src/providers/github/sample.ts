import { DAY_MS, isoSecond, parseUtc } from "../../base/time.js";
import { SUBJECTS, upTo } from "../../sandbox/research.js";
import { json, noise, pick, type Sample } from "../../sandbox/sample.js";

const LANGUAGES = ["Python", "TypeScript", "Rust", "Go", "C++"];
export const sample: Sample = {
  hosts: ["api.github.com"],
  answer({ url, nowMs }) {
    const q = url.searchParams.get("q") ?? "";
    const spanMs = nowMs - (parseUtc(/created:>(\S+)/.exec(q)?.[1] ?? "") ?? nowMs);
    const asked = /language:"(.+)"/.exec(q)?.[1];
    const items = upTo(30).map((rank) => {
      const subject = pick(SUBJECTS, "repository", asked ?? "", rank);
      const name = `sample/${subject.replace(" ", "-")}-${rank + 1}`;
      const stars = Math.round((400 * spanMs) / DAY_MS / (rank + 1));
      return {
        full_name: name,
        html_url: `https://example.org/${name}`,
        description: `A sample project about ${subject}`,
        language: asked ? (LANGUAGES.find((known) => known.toLowerCase() === asked) ?? asked) : pick(LANGUAGES, rank),
        stargazers_count: stars,
        forks_count: Math.round(stars / 12),
        created_at: isoSecond(nowMs - noise(name) * spanMs),
        topics: subject.split(" "),
      };
    });
    return json({ total_count: items.length, incomplete_results: false, items });
  },
};
