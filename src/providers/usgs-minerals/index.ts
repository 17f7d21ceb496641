import { defineProvider } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

export const EDITION = { name: "Mineral Commodity Summaries 2025", productionYear: 2024 };

/** Its yearly file changes address and layout with each edition, so the figures are kept here and nothing is fetched. */
export const usgsMinerals = defineProvider({
  id: "usgs-minerals",
  name: "USGS Mineral Commodity Summaries",
  url: "https://www.usgs.gov/centers/national-minerals-information-center",
  attribution: `U.S. Geological Survey, ${EDITION.name}`,
  licence: "US public domain",
  commercialUse: "allowed",
});

export interface MineralProduction {
  readonly name: string;
  readonly measure: string;
  /** As published: rounded, and with the countries that are not named. */
  readonly worldTonnes: number;
  /** By alpha-2 code. */
  readonly tonnes: Readonly<Record<string, number>>;
}

/** The edition's estimates, converted to metric tonnes. */
// biome-ignore format: a table
export const MINERAL_PRODUCTION: readonly MineralProduction[] = [
  {
    name: "Antimony", worldTonnes: 100000,
    measure: "Mine production, antimony content",
    tonnes: {
      CN: 60000, TJ: 17000, RU: 13000, MM: 4500, BO: 3700, AU: 2000, TR: 1600, MX: 800, IR: 500, VN: 300, PK: 250,
      LA: 200, GT: 50, KZ: 40, KG: 20,
    },
  },
  {
    name: "Cobalt", worldTonnes: 290000,
    measure: "Mine production, cobalt content",
    tonnes: {
      CD: 220000, ID: 28000, RU: 8700, CA: 4500, PH: 3800, AU: 3600, CU: 3500, PG: 2800, TR: 2700, MG: 2600,
      NC: 1500, US: 300,
    },
  },
  {
    name: "Copper", worldTonnes: 23000000,
    measure: "Mine production, recoverable copper content",
    tonnes: {
      CL: 5300000, CD: 3300000, PE: 2600000, CN: 1800000, US: 1100000, ID: 1100000, RU: 930000, AU: 800000,
      KZ: 740000, MX: 700000, ZM: 680000, CA: 450000, PL: 410000, IN: 30000,
    },
  },
  {
    name: "Gallium", worldTonnes: 760,
    measure: "Primary production",
    tonnes: {
      CN: 750, RU: 6, JP: 3, KR: 3,
    },
  },
  {
    name: "Graphite", worldTonnes: 1600000,
    measure: "Mine production",
    tonnes: {
      CN: 1270000, MG: 89000, MZ: 75000, BR: 68000, IN: 27800, TZ: 25000, CA: 20000, RU: 20000, KR: 9600,
      KP: 8100, NO: 7000, LK: 3300, TR: 3100, VN: 2000, UA: 1200, MX: 900, AT: 500, DE: 170,
    },
  },
  {
    name: "Lithium", worldTonnes: 240000,
    measure: "Mine production, lithium content; the United States' figure is withheld and not in the total",
    tonnes: {
      AU: 88000, CL: 49000, CN: 41000, ZW: 22000, AR: 18000, BR: 10000, CA: 4300, NA: 2700, PT: 380,
    },
  },
  {
    name: "Manganese", worldTonnes: 20000000,
    measure: "Mine production, manganese content",
    tonnes: {
      ZA: 7400000, GA: 4600000, AU: 2800000, GH: 820000, IN: 800000, CN: 770000, BR: 590000, MY: 410000,
      CI: 360000,
    },
  },
  {
    name: "Nickel", worldTonnes: 3700000,
    measure: "Mine production, nickel content",
    tonnes: {
      ID: 2200000, PH: 330000, RU: 210000, CA: 190000, CN: 120000, AU: 110000, NC: 110000, BR: 77000, US: 8000,
    },
  },
  {
    name: "Rare earths", worldTonnes: 390000,
    measure: "Mine production, rare-earth-oxide equivalent; China's figure is its quota",
    tonnes: {
      CN: 270000, US: 45000, MM: 31000, AU: 13000, NG: 13000, TH: 13000, IN: 2900, RU: 2500, MG: 2000, VN: 300,
      MY: 130, BR: 20,
    },
  },
  {
    name: "Tungsten", worldTonnes: 81000,
    measure: "Mine production, tungsten content",
    tonnes: {
      CN: 67000, VN: 3400, RU: 2000, KP: 1700, BO: 1600, RW: 1200, AU: 1000, AT: 800, ES: 700, PT: 500,
    },
  },
];

export default { provider: usgsMinerals, feeds: [] } satisfies ProviderModule;
