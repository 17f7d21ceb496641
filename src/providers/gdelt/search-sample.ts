import { compactTime, floorTo, HOUR_MS, isoSecond, parseCompactTime } from "../../base/time.js";
import { countryByFips } from "../../reference/countries.js";
import { QUIET } from "../../sandbox/hotspots.js";
import { json, pick, type Sample, text } from "../../sandbox/sample.js";

const MAX_ARTICLES = 40;
const ANGLES = ["officials respond", "what is known so far", "markets take note", "residents describe the week"];

export const searchSample: Sample = {
  hosts: ["api.gdeltproject.org"],
  answer({ url, nowMs }) {
    const query = url.searchParams.get("query") ?? "";
    const words = query.replace(/\(?\w+:\S+( OR)?|"/g, "").trim();
    if (words.length < 3) return text("Your query was too short or too long.\n", "text/html");
    if (/^[^(]* OR /.test(query)) return text("Queries containing OR'd terms must be surrounded by ().\n", "text/html");
    const publisher = countryByFips(/sourcecountry:(\w+)/.exec(query)?.[1] ?? "")?.name;
    const [afterMs = 0, beforeMs = nowMs] = ["startdatetime", "enddatetime"].map((name) =>
      parseCompactTime(url.searchParams.get(name) ?? ""),
    );
    // One article an hour.
    const articles = Array.from(
      { length: MAX_ARTICLES },
      (_, back) => floorTo(Math.min(beforeMs - 1, nowMs), HOUR_MS) - back * HOUR_MS,
    )
      .filter((seenMs) => seenMs > afterMs)
      .map((seenMs) => ({
        url: `https://example.com/sample-news/${encodeURIComponent(words)}/${compactTime(seenMs)}`,
        url_mobile: "",
        title: `Sample story on ${words} : ${pick(ANGLES, seenMs)} `,
        seendate: isoSecond(seenMs).replace(/[-:]/g, ""),
        socialimage: "",
        domain: "example.com",
        language: "English",
        sourcecountry: publisher ?? pick(QUIET, "publisher", seenMs).country,
      }));
    return json(articles.length > 0 ? { articles } : {});
  },
};
