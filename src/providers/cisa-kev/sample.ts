import { DAY_MS, isoDate } from "../../base/time.js";
import { json, pick, type Sample } from "../../sandbox/sample.js";
import { EXPLOITED_IDS } from "../../sandbox/vulnerabilities.js";

function entryOf(cveID: string, index: number, nowMs: number): unknown {
  const vendorProject = pick(["Acme", "Example Systems", "Sample Networks"], "vendor", cveID);
  const product = pick(["Gateway", "Mail Server", "File Transfer", "Router OS"], "product", cveID);
  const addedMs = nowMs - (1 + 3 * index) * DAY_MS;
  return {
    cveID,
    vendorProject,
    product,
    vulnerabilityName: `${vendorProject} ${product} Path Traversal Vulnerability`,
    dateAdded: isoDate(addedMs),
    shortDescription: `An invented flaw in ${product}.`,
    requiredAction: "Apply the vendor's update.",
    dueDate: isoDate(addedMs + 21 * DAY_MS),
    knownRansomwareCampaignUse: index % 5 === 0 ? "Known" : "Unknown",
    cwes: ["CWE-22"],
  };
}

export const sample: Sample = {
  hosts: ["www.cisa.gov", "raw.githubusercontent.com"],
  answer({ url, nowMs }) {
    if (!url.pathname.endsWith("/known_exploited_vulnerabilities.json")) return undefined;
    return json({
      count: EXPLOITED_IDS.length,
      vulnerabilities: EXPLOITED_IDS.map((id, index) => entryOf(id, index, nowMs)),
    });
  },
};
