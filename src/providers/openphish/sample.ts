import { type Sample, text } from "../../sandbox/sample.js";
import { several } from "../../sandbox/threats.js";

export const sample: Sample = {
  hosts: ["raw.githubusercontent.com"],
  answer({ url }) {
    if (!url.pathname.startsWith("/openphish/")) return undefined;
    return text(several(6, (index) => `https://signin-${index}.example.com/account?next=a,b\n`).join(""));
  },
};
