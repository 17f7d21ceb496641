import { json, type Sample } from "../../sandbox/sample.js";
import { hoursAgo, several, withoutZone } from "../../sandbox/threats.js";

export const sample: Sample = {
  hosts: ["otx.alienvault.com"],
  answer: ({ nowMs }) =>
    json({
      results: several(3, (index) => ({
        name: `Sample report ${index + 1}`,
        modified: `${withoutZone(hoursAgo(nowMs, 3 + index * 30))}.000000`,
        tlp: "white",
        tags: ["sample", "backdoor"],
        malware_families: ["SampleRAT"],
        indicators: [
          ["IPv6", `2001:db8::${index + 1}`, "command_and_control"],
          ["domain", `update-${index}.example.org`, null],
          ["URL", `https://mail-${index}.example.org/login`, "phishing"],
          ["FileHash-MD5", String(index).repeat(32), null],
        ].map(([type, indicator, role]) => ({
          type,
          indicator,
          role,
          created: withoutZone(hoursAgo(nowMs, 100 + index)),
          expiration: null,
          is_active: 1,
        })),
        more_indicators: false,
      })),
      next: null,
    }),
};
