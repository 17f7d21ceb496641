import { floorTo, HOUR_MS, isoDate, isoSecond, parseUtc } from "../../base/time.js";
import { SUBJECTS, upTo } from "../../sandbox/research.js";
import { pick, type Sample, text } from "../../sandbox/sample.js";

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
export const sample: Sample = {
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
