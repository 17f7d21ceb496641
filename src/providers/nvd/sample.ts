import { DAY_MS, isoDate } from "../../base/time.js";
import { json, type Sample } from "../../sandbox/sample.js";
import { EXPLOITED_IDS } from "../../sandbox/vulnerabilities.js";

const cvssData = {
  version: "3.1",
  vectorString: "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H",
  baseScore: 9.8,
  baseSeverity: "CRITICAL",
};

export const sample: Sample = {
  hosts: ["services.nvd.nist.gov"],
  answer({ url, nowMs }) {
    const asked = url.searchParams.get("cveId");
    const vulnerabilities = (asked ? [asked] : EXPLOITED_IDS).map((id, index) => ({
      cve: {
        id,
        published: `${isoDate(nowMs - (10 + 3 * index) * DAY_MS)}T10:15:00.000`,
        vulnStatus: "Analyzed",
        descriptions: [{ lang: "en", value: "An invented flaw." }],
        metrics: { cvssMetricV31: [{ source: "nvd@nist.gov", type: "Primary", cvssData }] },
      },
    }));
    return json({ totalResults: vulnerabilities.length, vulnerabilities });
  },
};
