import { DAY_MS, floorTo, HOUR_MS, isoDate } from "../../base/time.js";
import { json, pick, type Sample, text } from "../../sandbox/sample.js";

const WEEK_MS = 7 * DAY_MS;
/** The epoch was a Thursday, and the tracker comes out on Mondays at about 18:00 UTC. */
const FIRST_ISSUE_MS = 4 * DAY_MS + 18 * HOUR_MS;

function issueAt(nowMs: number): { link: string; title: string; html: string } {
  const issuedAtMs = floorTo(nowMs - FIRST_ISSUE_MS, WEEK_MS) + FIRST_ISSUE_MS;
  const [, day, month, year] = new Date(issuedAtMs).toUTCString().split(" ");
  const sea = pick(["Philippine Sea", "South China Sea", "Western Pacific"], issuedAtMs);
  const html = `<p>An invented fleet, for the sandbox.</p>
<table><tr><td>Total Battle Force</td><td>Deployed</td><td>Underway</td></tr>
<tr><td>280<br>(USS 225, USNS 55)</td><td>95<br>(USS 65, USNS 30)</td><td>60<br>(42 Deployed, 18 Local)</td></tr></table>
<h2>In Japan</h2>
<p>Command ship USS <em>Prototype</em> (LCC-901) is in port in Yokosuka.</p>
<h2>In the ${sea}</h2>
<p>The Template Carrier Strike Group is on patrol. USS <em>Template</em> (CVN-902) is underway.</p>
<h3>Carrier Strike Group 90</h3>
<p><strong>Carrier</strong><br>USS <em>Template</em> (CVN-902), homeported at San Diego, Calif.</p>
<p><strong>Carrier Air Wing 91</strong></p>
<p><strong>Destroyer Squadron 92</strong></p>
<ul><li>USS <em>Facsimile</em> (DDG-903), homeported at Pearl Harbor, Hawaii.</li>
<li>USS <em>Replica</em> (DDG-904), homeported at Everett, Wash.</li></ul>
<h2>In the Eastern Mediterranean Sea</h2>
<p>The Maquette Amphibious Ready Group is at sea. It includes USS <em>Maquette</em> (LHD-905) and USS <em>Swatch</em> (LPD-906).</p>
<h2>In the Arabian Sea</h2>
<p>USS <em>Likeness</em> (DDG-907) and oiler USNS <em>Stencil</em> (T-AO-908) are underway.</p>`;
  const title = `USNI News Fleet and Marine Tracker: ${month}. ${Number(day)}, ${year}`;
  return { link: `https://example.org/fleet-tracker/${isoDate(issuedAtMs)}`, title, html };
}

export const sample: Sample = {
  hosts: ["news.usni.org"],
  answer({ url, nowMs }) {
    const { link, title, html } = issueAt(nowMs);
    if (!url.pathname.endsWith("/feed"))
      return json([{ link, title: { rendered: title }, content: { rendered: html } }]);
    const item = `<item><title>${title}</title><link>${link}</link><content:encoded><![CDATA[${html}]]></content:encoded></item>`;
    return text(`<rss version="2.0"><channel>${item}</channel></rss>`, "application/rss+xml");
  },
};
