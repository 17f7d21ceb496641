import { yearOf } from "../../base/time.js";
import { json, noise, type Sample } from "../../sandbox/sample.js";

const NAMES: Readonly<Record<string, string[]>> = {
  organization: ["North", "South", "East", "West", "Harbour", "Valley"].map((name) => `Sample ${name} Aid Fund`),
  location: ["Sudan", "Ukraine", "Syrian Arab Republic", "Yemen", "Afghanistan", "Somalia", "Haiti", "Global"],
  globalcluster: ["Food Security", "Health", "Protection", "Nutrition", "Water Sanitation Hygiene", "Education"],
};

export const sample: Sample = {
  hosts: ["api.hpc.tools"],
  answer({ url, nowMs }) {
    const year = Number(url.searchParams.get("year"));
    const groupby = url.searchParams.get("groupby") ?? "";
    const total = Math.round((25 + 15 * noise("funding", year)) * (year < yearOf(nowMs) ? 1e9 : 5e8));
    const names = NAMES[groupby];
    if (!names) {
      const incoming = { fundingTotal: total, pledgeTotal: Math.round(total / 50) };
      return json({ status: "ok", data: { incoming, flows: [] } });
    }
    const singleFundingObjects = [
      ...names.map((name, rank) => ({
        id: rank + 1,
        name,
        totalFunding: Math.round((total * (0.2 + 0.05 * noise(name, year))) / (rank + 1)),
      })),
      { name: "Not specified", totalFunding: Math.round(total / 4) },
    ];
    const [report, direction] = groupby === "organization" ? ["report1", "source"] : ["report3", "destination"];
    const fundingTotals = { total, objects: [{ direction, singleFundingObjects }] };
    return json({ status: "ok", data: { [report]: { fundingTotals } } });
  },
};
