import { DAY_MS, floorTo, HOUR_MS, isoDate, isoSecond } from "../../base/time.js";
import { type Sample, text } from "../../sandbox/sample.js";

export interface SampleBulletin {
  centre: string;
  event: string;
  category: string;
  atMs: number;
  place: string;
  latitude: number;
  longitude: number;
}

function entryOf({ centre, event, category, atMs, place, latitude, longitude }: SampleBulletin): string {
  const folder = `https://www.tsunami.gov/events/${centre}/${isoDate(atMs).replaceAll("-", "/")}/${event}/1/SAMPLE`;
  return `<entry><title>${place}</title><updated>${isoSecond(atMs)}</updated>
<geo:lat>${latitude}</geo:lat><geo:long>${longitude}</geo:long>
<summary type="xhtml"><div><strong>Category:</strong> ${category}<br/>
<strong>Preliminary Magnitude: </strong>7.1(Mwp)<br/><b>Note:</b> An invented bulletin.<br/></div></summary>
<link rel="alternate" title="Bulletin" href="${folder}/SAMPLE.txt"/></entry>`;
}

export function atomOf(...bulletins: SampleBulletin[]): string {
  return `<feed xmlns="http://www.w3.org/2005/Atom" xmlns:geo="http://www.w3.org/2003/01/geo/wgs84_pos#">
<title>Sample Tsunami Message</title>${bulletins.map(entryOf).join("")}</feed>`;
}

/** Each day has an advisory off Alaska, which is cancelled at 10:00, and a statement about Tonga. */
function bulletinAt(centre: string, nowMs: number): SampleBulletin {
  const dayMs = floorTo(nowMs, DAY_MS);
  const common = { centre, event: `sample${dayMs / DAY_MS}`, atMs: dayMs };
  if (centre === "PHEB")
    return { ...common, category: "Information", place: "SAMPLE TRENCH, TONGA", latitude: -20.5, longitude: -173.5 };
  const cancelledMs = dayMs + 10 * HOUR_MS;
  const stage = nowMs < cancelledMs ? { category: "Advisory" } : { category: "Cancellation", atMs: cancelledMs };
  return { ...common, ...stage, place: "Sample Trench, Alaska", latitude: 54.5, longitude: -159.5 };
}

export const sample: Sample = {
  hosts: ["www.tsunami.gov"],
  answer({ url, nowMs }) {
    const centre = /(PAAQ|PHEB)Atom\.xml$/.exec(url.pathname)?.[1];
    return centre ? text(atomOf(bulletinAt(centre, nowMs)), "application/xml") : undefined;
  },
};
