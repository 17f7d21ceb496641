import { floorTo, HOUR_MS } from "../../base/time.js";
import { noise, pick, type Sample, text } from "../../sandbox/sample.js";
import { builtInOutlets, type Outlet } from "./outlets.js";

const COUNTRIES = ["BR", "EG", "FR", "HT", "IN", "JP", "KE", "PH", "SD", "UA", "US"];
const SUBJECTS = ["port reopens", "rail strike ends", "harvest begins", "talks resume", "bridge closes", "rains ease"];
const STEP_MS = 6 * HOUR_MS;

function itemOf({ id, language = "en" }: Outlet, stepMs: number, isShared: boolean): string {
  const seeds = [isShared ? language : id, stepMs];
  const country = new Intl.DisplayNames(language, { type: "region" }).of(pick(COUNTRIES, "country", ...seeds));
  const timeMs = stepMs - Math.floor(noise(id, stepMs) * HOUR_MS);
  return `<item><title>${country}: ${pick(SUBJECTS, ...seeds)} (invented sample)</title>
<link>https://news.example/${encodeURIComponent(id)}/${stepMs}?utm_source=rss</link>
<pubDate>${new Date(timeMs).toUTCString()}</pubDate></item>`;
}

export const sample: Sample = {
  hosts: builtInOutlets.map(({ address }) => new URL(address).host),
  answer({ url, nowMs }) {
    const outlet = builtInOutlets.find(({ address }) => address === url.href);
    if (!outlet) return undefined;
    // One story is carried by every outlet of a language.
    const items = [0, 1, 2, 3, 6].map((age) => itemOf(outlet, floorTo(nowMs, STEP_MS) - age * STEP_MS, age === 1));
    return text(`<rss version="2.0"><channel><title>Sample</title>${items.join("\n")}</channel></rss>`, "text/xml");
  },
};
