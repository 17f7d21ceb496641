import { yearOf } from "../../base/time.js";
import { json, noise, type Sample } from "../../sandbox/sample.js";

const ORIGINS: [origin: string, thousands: number, hosts: string][] = [
  ["SYR", 2500, "TUR LBN JOR DEU"],
  ["AFG", 2400, "IRN PAK DEU"],
  ["UKR", 1500, "DEU POL CZE GBR"],
  ["SDN", 1100, "TCD SSD EGY"],
  ["SSD", 900, "UGA SDN ETH KEN"],
  ["MMR", 900, "BGD MYS THA"],
  ["COD", 500, "UGA BDI TZA"],
  ["SOM", 350, "ETH KEN YEM"],
  ["VEN", 200, "COL BRA ESP USA"],
  ["HTI", 60, "USA MEX CAN"],
  ["YEM", 30, "JOR EGY"],
];
const NOBODY = { refugees: "0", asylum_seekers: "0", idps: "0", stateless: "0", oip: "-" };

function pairsOf(year: number): object[] {
  const row = (origin: string, host: string, counts: Record<string, number>): object => {
    const varied = Object.entries(counts).map(([name, thousands]) => [
      name,
      Math.round(thousands * (800 + 400 * noise(name, origin, host, year))),
    ]);
    return { year, coo_iso: origin, coa_iso: host, ...NOBODY, ...Object.fromEntries(varied) };
  };
  return [
    ...ORIGINS.flatMap(([origin, thousands, hosts]) => [
      row(origin, origin, { idps: 1000 + 2 * thousands }),
      ...hosts
        .split(" ")
        .map((host, rank) => row(origin, host, { refugees: thousands / (rank + 1), asylum_seekers: thousands / 20 })),
    ]),
    ...["BGD", "CIV", "THA"].map((host) => row("XXA", host, { stateless: 700 })),
    row("UNK", "FRA", { refugees: 20 }),
  ];
}

export const sample: Sample = {
  hosts: ["api.unhcr.org"],
  answer({ url, nowMs }) {
    const year = Number(url.searchParams.get("year"));
    const items = year < yearOf(nowMs) ? pairsOf(year) : [];
    return json({ page: 1, maxPages: items.length > 0 ? 1 : 0, total: [], items });
  },
};
