import { round } from "../../base/numbers.js";
import { yearOf } from "../../base/time.js";
import { allCountries, countryByCode } from "../../reference/countries.js";
import { isUnknownId, json, noise, type Sample } from "../../sandbox/sample.js";

// Rough sizes, so that a demo ranks countries believably: millions of people, thousands of km², GDP a head in $1,000.
const SIZES =
  "1W 8100 130000 14,EU 450 4000 43,US 340 9150 85,CN 1410 9390 13,IN 1450 2970 3,ID 283 1890 5,PK 250 770 2," +
  "NG 232 910 1,BR 212 8360 10,BD 173 130 3,RU 144 16380 15,ET 132 1130 1,MX 131 1940 14,JP 124 365 33,EG 116 995 3," +
  "PH 116 298 4,CD 109 2270 1,VN 101 313 5,IR 91 1620 5,TR 86 770 15,DE 84 349 55,TH 72 511 7,GB 69 242 52," +
  "FR 68 548 46,ZA 64 1213 6,IT 59 296 40,KE 56 569 2,MM 54 653 1,CO 53 1110 8,KR 52 98 36,SD 50 1870 1,ES 49 500 35," +
  "DZ 47 2380 6,IQ 46 434 6,AR 46 2740 14,AF 43 652 1,CA 41 8790 54,YE 40 528 1,UA 38 579 5,PL 37 306 25," +
  "SA 35 2150 35,VE 28 882 4,AU 27 7690 64,KP 26 120 1,SY 25 184 1,ML 24 1220 1,KZ 20 2700 14,SO 19 627 1,NL 18 34 68," +
  "SS 12 632 1,AE 11 71 49,IL 10 22 54,CH 9 40 100,LY 7 1760 6,SG 6 0.7 90,LB 6 10 4,PS 5 6 3,MN 3.5 1560 7,GL 0.06 410 58";

interface Size {
  people: number;
  areaKm2: number;
  gdp: number;
}

function sizeOf(code: string): Size {
  const invented = [0.2 + 12 * noise(code) ** 2, 5 + 300 * noise(code) ** 2, 1 + 40 * noise(code, "gdp") ** 3];
  const listed = new RegExp(`\\b${code} ([\\d. ]+)`).exec(SIZES)?.[1]?.split(" ").map(Number);
  const [millions = 0, area = 0, perHead = 0] = listed ?? invented;
  return { people: millions * 1e6, areaKm2: area * 1e3, gdp: millions * perHead * 1e9 };
}

function indicatorOf(id: string, code: string, yearsAgo: number, year: number): [name: string, value: number] {
  const { people, areaKm2, gdp } = sizeOf(code);
  const wobble = 0.95 + 0.1 * noise(id, code, year);
  const money = (share: number): number => Math.round(gdp * share * 0.96 ** yearsAgo * wobble);
  const tariff = (2 + 11 * noise(code, "tariff")) * 1.015 ** yearsAgo * wobble;
  if (id === "SP.POP.TOTL") return ["Population, total", Math.round(people * 0.992 ** yearsAgo)];
  if (id === "AG.LND.TOTL.K2") return ["Land area (sq. km)", Math.round(areaKm2)];
  if (id === "EN.POP.DNST") return ["Population density (people per sq. km of land area)", round(people / areaKm2, 2)];
  if (id === "NY.GDP.MKTP.CD") return ["GDP (current US$)", money(1)];
  if (id === "NY.GDP.PCAP.CD") return ["GDP per capita (current US$)", round(money(1) / people, 2)];
  if (id.startsWith("TM.TAX."))
    return ["Tariff rate (%)", round(tariff * (id.includes(".BR.") ? 2.2 : id.includes(".AR.") ? 0.7 : 1), 2)];
  return [
    `Sample indicator ${id}`,
    id.includes(".CD") ? money(0.1 + 0.2 * noise(id, code)) : round(90 * noise(id, code) * wobble, 2),
  ];
}

const GROUPS = [
  { alpha2: "1W", alpha3: "WLD", name: "World" },
  { alpha2: "EU", alpha3: "EUU", name: "European Union" },
];
const UNLISTED = ["TW", "AQ", "BV", "GS", "HM", "TF", "UM", "VA", "EH"];
const YEARS_KEPT = 36;

export const sample: Sample = {
  hosts: ["api.worldbank.org"],
  answer({ url, nowMs }) {
    const [, area = "", id = ""] = /\/country\/([^/]+)\/indicator\/([^/]+)/.exec(url.pathname) ?? [];
    const everyArea = [...GROUPS, ...allCountries().filter(({ alpha2 }) => !UNLISTED.includes(alpha2))];
    const areas = everyArea.filter(({ alpha2 }) => area === "all" || alpha2 === (countryByCode(area)?.alpha2 ?? area));
    if (isUnknownId(id) || areas.length === 0) return json([{ message: [{ id: "120", key: "Invalid value" }] }]);
    const lastYear = yearOf(nowMs) - 1;
    const { date, mrnev, mrv = YEARS_KEPT } = Object.fromEntries(url.searchParams);
    const rows = areas.flatMap(({ alpha2, alpha3, name }) => {
      // Some countries report a year late.
      const lateYears = noise(id, alpha2, "late") < 0.15 && id !== "SP.POP.TOTL" ? 1 : 0;
      const ages = mrnev ? [lateYears] : Array.from({ length: Number(mrv) }, (_, yearsAgo) => yearsAgo);
      return ages
        .filter((yearsAgo) => !date || Number(date) === lastYear - yearsAgo)
        .map((yearsAgo) => {
          const [title, value] = indicatorOf(id, alpha2, yearsAgo, lastYear - yearsAgo);
          return {
            indicator: { id, value: title },
            country: { id: alpha2, value: name },
            countryiso3code: alpha3,
            date: String(lastYear - yearsAgo),
            value: yearsAgo < lateYears ? null : value,
          };
        });
    });
    return json([{ page: 1, pages: Math.min(rows.length, 1), total: rows.length }, rows.length > 0 ? rows : null]);
  },
};
