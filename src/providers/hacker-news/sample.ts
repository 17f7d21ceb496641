import { floorTo, HOUR_MS, SECOND_MS } from "../../base/time.js";
import { SUBJECTS, upTo } from "../../sandbox/research.js";
import { json, noise, pick, type Sample } from "../../sandbox/sample.js";

const LISTS = ["top", "new", "best", "ask", "show", "job"];

/** An id's thousands say which list it is on. */
export const sample: Sample = {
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
