import { type Sample, text } from "../../sandbox/sample.js";
import { several } from "../../sandbox/threats.js";

export const sample: Sample = {
  hosts: ["raw.githubusercontent.com"],
  answer({ url }) {
    if (!url.pathname.startsWith("/drb-ra/C2IntelFeeds/")) return undefined;
    const label = (index: number): string => `Possible ${index % 4 === 3 ? "Metasploit" : "Cobaltstrike"} C2 IP`;
    return text(`#ip,ioc\n${several(12, (index) => `192.0.2.${16 + index},${label(index)}\n`).join("")}`);
  },
};
