import { DAY_MS, floorTo, isoSecond } from "../../base/time.js";
import { allCountries, type Country } from "../../reference/countries.js";
import { json, type Sample, type SampleReply, text } from "../../sandbox/sample.js";

const LEVELS = ["Exercise Normal Precautions", "Exercise Increased Caution", "Reconsider Travel", "Do Not Travel"];
const US_LEVELS: Record<string, number> = { EG: 2, HT: 4, NG: 3, SD: 4, UA: 4 };
const UK_STATUSES: Record<string, string[]> = {
  Egypt: ["avoid_all_but_essential_travel_to_parts"],
  France: [],
  Haiti: ["avoid_all_travel_to_whole_country"],
  Japan: [],
  Ukraine: ["avoid_all_travel_to_parts", "avoid_all_but_essential_travel_to_whole_country"],
  USA: [],
};

/** All advice is reissued this often, and Lebanon's level changes each time. */
const REISSUE_MS = 10 * DAY_MS;

function usItem({ alpha2, alpha3, name }: Country, issuedAtMs: number): string {
  const level = alpha2 === "LB" ? 3 + ((issuedAtMs / REISSUE_MS) % 2) : (US_LEVELS[alpha2] ?? 1);
  const advice = `Level ${level}: ${LEVELS[level - 1]}`;
  return `<item><title><![CDATA[${name} - ${advice}]]></title>
<link>https://advisories.example/destination.${alpha3.toLowerCase()}.html</link>
<pubDate>${new Date(issuedAtMs).toUTCString().slice(0, 16)}</pubDate>
<description><![CDATA[<p>Sample advice on <b>${name}</b> (invented).</p>]]></description>
<category domain="Threat-Level">${advice}</category></item>`;
}

function usRegister(issuedAtMs: number): SampleReply {
  const items = allCountries()
    .filter(({ alpha2 }) => alpha2 !== "US")
    .map((country) => usItem(country, issuedAtMs));
  return text(`<rss version="2.0"><channel><title>Sample</title>${items.join("\n")}</channel></rss>`, "text/xml");
}

function ukReply(path: string, issuedAtMs: number): SampleReply | undefined {
  const pages = Object.entries(UK_STATUSES).map(([name, alert_status]) => ({
    public_updated_at: isoSecond(issuedAtMs),
    details: { country: { name, slug: name.toLowerCase() }, alert_status, change_description: "Sample (invented)" },
  }));
  if (path.endsWith("/foreign-travel-advice")) return json({ links: { children: pages } });
  const page = pages.find(({ details }) => path.endsWith(`/${details.country.slug}`));
  return page && json(page);
}

export const sample: Sample = {
  hosts: ["travel.state.gov", "www.gov.uk"],
  answer({ url, nowMs }) {
    const issuedAtMs = floorTo(nowMs, REISSUE_MS);
    return url.host === "www.gov.uk" ? ukReply(url.pathname, issuedAtMs) : usRegister(issuedAtMs);
  },
};
