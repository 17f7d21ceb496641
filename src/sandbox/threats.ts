// Every indicator is a documentation address or an example domain, so none can lead anywhere.
import { DAY_MS, floorTo, HOUR_MS, isoDate, isoSecond } from "../base/time.js";
import { json, pick, type Sample, text } from "./sample.js";

const COUNTRIES = ["US", "DE", "NL", "BR", "CN", "IN", "RU", "SG", "ZA", "AU", "VN", "GB"];

const several = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => make(index));
const hoursAgo = (nowMs: number, hours: number): number => floorTo(nowMs, HOUR_MS) - hours * HOUR_MS;
const withoutZone = (ms: number): string => isoSecond(ms).slice(0, -1);
const spaced = (ms: number): string => withoutZone(ms).replace("T", " ");

export const feodoTracker: Sample = {
  hosts: ["feodotracker.abuse.ch"],
  answer: ({ nowMs }) =>
    json(
      several(8, (index) => ({
        ip_address: `192.0.2.${10 + index}`,
        port: pick([443, 8080, 2222], "port", index),
        status: index % 3 === 2 ? "offline" : "online",
        hostname: null,
        country: COUNTRIES[index],
        first_seen: spaced(hoursAgo(nowMs, 900 + index * 50)),
        last_online: isoDate(nowMs - index * 2 * DAY_MS),
        malware: pick(["QakBot", "Emotet", "Dridex"], "family", index),
      })),
    ),
};

export const threatFiles: Sample = {
  hosts: ["raw.githubusercontent.com"],
  answer({ url: { pathname } }) {
    if (pathname.startsWith("/openphish/"))
      return text(several(6, (index) => `https://signin-${index}.example.com/account?next=a,b\n`).join(""));
    if (!pathname.startsWith("/drb-ra/C2IntelFeeds/")) return undefined;
    const label = (index: number): string => `Possible ${index % 4 === 3 ? "Metasploit" : "Cobaltstrike"} C2 IP`;
    return text(`#ip,ioc\n${several(12, (index) => `192.0.2.${16 + index},${label(index)}\n`).join("")}`);
  },
};

export const urlhaus: Sample = {
  hosts: ["urlhaus-api.abuse.ch"],
  answer: ({ nowMs }) =>
    json({
      query_status: "ok",
      urls: several(12, (index) => ({
        id: 1000 + index,
        url:
          index % 2 === 0
            ? `http://198.51.100.${20 + index}:8081/bin.sh`
            : `https://files.example.net/${index}/setup.exe`,
        url_status: index % 4 === 3 ? "offline" : "online",
        date_added: `${spaced(hoursAgo(nowMs, index * 5))} UTC`,
        threat: "malware_download",
        tags: index % 2 === 0 ? ["elf", "mirai"] : null,
      })),
    }),
};

export const otx: Sample = {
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

export const abuseIpDb: Sample = {
  hosts: ["api.abuseipdb.com"],
  answer: ({ nowMs }) =>
    json({
      meta: { generatedAt: `${withoutZone(hoursAgo(nowMs, 0))}+00:00` },
      data: several(24, (index) => ({
        ipAddress: index % 6 === 5 ? `2001:db8:1::${index}` : `203.0.113.${index + 1}`,
        countryCode: COUNTRIES[index % COUNTRIES.length],
        abuseConfidenceScore: 100,
        lastReportedAt: `${withoutZone(hoursAgo(nowMs, index / 4))}+00:00`,
      })),
    }),
};
