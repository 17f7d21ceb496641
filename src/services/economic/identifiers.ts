import { ENERGY_COMMODITIES, ENERGY_SOURCES } from "../../reference/energy.js";
import { FRED_SERIES } from "../../reference/fred-series.js";
import type { Identifiers } from "../../request/domain.js";

const COMMON_INDICATORS = [
  { id: "SP.POP.TOTL", name: "Population" },
  { id: "NY.GDP.MKTP.CD", name: "GDP, in current US dollars" },
  { id: "NY.GDP.MKTP.KD.ZG", name: "GDP growth, percent a year" },
  { id: "NY.GDP.PCAP.CD", name: "GDP per person, in current US dollars" },
  { id: "FP.CPI.TOTL.ZG", name: "Consumer price inflation, percent a year" },
];

export const identifiers = [
  {
    name: "series",
    parameters: { getMacroSeries: "series_id" },
    isComplete: false,
    values: () => [...FRED_SERIES].map(([id, { title }]) => ({ id, name: title })),
  },
  {
    name: "indicators",
    parameters: { listDevelopmentIndicators: "indicator_code" },
    isComplete: false,
    values: () => COMMON_INDICATORS,
  },
  {
    name: "energy-commodities",
    parameters: { getEnergyPrices: "commodities" },
    isComplete: true,
    values: () => ENERGY_COMMODITIES,
  },
  {
    name: "energy-sources",
    parameters: { getEnergyCapacity: "energy_sources" },
    isComplete: true,
    values: () => [...ENERGY_SOURCES].map(([id, name]) => ({ id, name })),
  },
] as const satisfies readonly Identifiers[];
