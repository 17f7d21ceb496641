import { DAY_MS, floorTo, HOUR_MS, isoDate, isoSecond, parseUtc, SECOND_MS } from "../base/time.js";
import { json, noise, pick, type Sample, text } from "./sample.js";

const SUBJECTS = ["sparse attention", "flood maps", "graph search", "tiny compilers", "satellite images", "rare words"];
const LANGUAGES = ["Python", "TypeScript", "Rust", "Go", "C++"];
const upTo = (length: number): number[] => Array.from({ length }, (_, index) => index);

const PAPER_HOURS = 450;

function paperEntry(atMs: number, search: string): string {
  const category = (/cat:(\S+)/.exec(search)?.[1] ?? "cs.LG").replace("*", "AA");
  const words = [...search.matchAll(/all:("[^"]+"|\S+)/g)].map(([, term]) => term?.replaceAll('"', ""));
  const id = `${isoDate(atMs).replaceAll("-", "").slice(2, 6)}.${String((atMs / HOUR_MS) % 1e5).padStart(5, "0")}v1`;
  return `<entry><id>http://arxiv.org/abs/${id}</id>
<title>A sample paper on ${[...words, pick(SUBJECTS, search, atMs)].join(" &amp; ")}</title>
<summary>An invented abstract.</summary><published>${isoSecond(atMs)}</published><updated>${isoSecond(atMs)}</updated>
<author><name>Sample Collaboration</name></author><link href="https://example.org/pdf/${id}" title="pdf"/>
<arxiv:primary_category term="${category}"/><category term="${category}"/></entry>`;
}

/** One paper an hour. */
export const arxiv: Sample = {
  hosts: ["export.arxiv.org"],
  answer({ url, nowMs }) {
    const [search = "", until] = (url.searchParams.get("search_query") ?? "").split(" AND submittedDate:");
    const untilMs = parseUtc(until?.replace(/.* TO (....)(..)(..)(..)(..)\]/, "$1-$2-$3T$4:$5") ?? "") ?? nowMs;
    const times = upTo(PAPER_HOURS)
      .map((hours) => floorTo(nowMs, HOUR_MS) - hours * HOUR_MS)
      .filter((atMs) => atMs <= untilMs);
    const entries = times.slice(0, Number(url.searchParams.get("max_results"))).map((atMs) => paperEntry(atMs, search));
    const total = `<opensearch:totalResults>${times.length}</opensearch:totalResults>`;
    return text(
      `<feed xmlns="http://www.w3.org/2005/Atom">${total}${entries.join("\n")}</feed>`,
      "application/atom+xml",
    );
  },
};

export const github: Sample = {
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

const LISTS = ["top", "new", "best", "ask", "show", "job"];

/** An id's thousands say which list it is on. */
export const hackerNews: Sample = {
  hosts: ["hacker-news.firebaseio.com"],
  answer({ url, nowMs }) {
    const list = LISTS.findIndex((name) => url.pathname === `/v0/${name}stories.json`);
    if (list >= 0) return json(upTo(12).map((rank) => (list + 1) * 1000 + rank));
    const id = Number(/\/item\/(\d+)\.json/.exec(url.pathname)?.[1]);
    const kind = LISTS[Math.floor(id / 1000) - 1];
    return json({
      id,
      by: "sample",
      time: floorTo(nowMs, HOUR_MS) / SECOND_MS - (id % 1000) * 900,
      title: `${kind === "ask" ? "Ask HN: " : kind === "show" ? "Show HN: " : ""}A sample post on ${pick(SUBJECTS, id)}`,
      score: Math.ceil(600 / (1 + (id % 1000))),
      ...(kind === "ask"
        ? { text: "An invented question.<p>What&#x27;s next?" }
        : { url: `https://example.org/${id}` }),
      ...(kind !== "job" && { descendants: Math.floor(noise(id) * 200) }),
    });
  },
};

const TOPICS = ["data", "devops", "general", "javascript", "python", "security"];
const VENUES = [
  { city: "Berlin", country: "Germany" },
  { city: "Portland, OR", country: "U.S.A." },
  { city: "London", country: "U.K." },
  { city: "Nairobi", country: "Kenya" },
  { city: "Tokyo", country: "Japan" },
  { online: true },
];

export const techEvents: Sample = {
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
