export interface EnergyCommodity {
  readonly id: string;
  readonly name: string;
  readonly unit: string;
  /** FRED republishes EIA's numbers. */
  readonly fredSeries: string;
  readonly eia: { readonly route: string; readonly series: string };
  /** Yahoo's symbol of the nearest futures contract, which is quoted in the same unit. */
  readonly futuresSymbol: string;
}

export const ENERGY_COMMODITIES: readonly EnergyCommodity[] = [
  {
    id: "wti",
    name: "WTI crude oil",
    unit: "$/barrel",
    fredSeries: "DCOILWTICO",
    eia: { route: "petroleum/pri/spt", series: "RWTC" },
    futuresSymbol: "CL=F",
  },
  {
    id: "brent",
    name: "Brent crude oil",
    unit: "$/barrel",
    fredSeries: "DCOILBRENTEU",
    eia: { route: "petroleum/pri/spt", series: "RBRTE" },
    futuresSymbol: "BZ=F",
  },
  {
    id: "natural_gas",
    name: "Henry Hub natural gas",
    unit: "$/MMBtu",
    fredSeries: "DHHNGSP",
    eia: { route: "natural-gas/pri/fut", series: "RNGWHHD" },
    futuresSymbol: "NG=F",
  },
];

/** The name of each source of electricity, by its code. */
export const ENERGY_SOURCES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    SUN: "Solar",
    WND: "Wind",
    COL: "Coal",
    NG: "Natural gas",
    NUC: "Nuclear",
    HYC: "Hydroelectric",
    PET: "Petroleum",
    GEO: "Geothermal",
    BAT: "Batteries",
  }),
);
