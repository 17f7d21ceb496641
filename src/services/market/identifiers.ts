import { TRACKED_COINS } from "../../reference/coins.js";
import { COMMODITIES, DEFAULT_INSTRUMENTS } from "../../reference/instruments.js";
import { STOCK_INDICES } from "../../reference/stock-indices.js";
import type { Identifiers } from "../../request/domain.js";

const tickerOf = (paprikaId: string): string => paprikaId.replace(/-.*/, "").toUpperCase();

export const identifiers = [
  {
    name: "symbols",
    parameters: { listMarketQuotes: "symbols" },
    isComplete: false,
    values: () => [...DEFAULT_INSTRUMENTS, ...COMMODITIES].map(({ symbol, name }) => ({ id: symbol, name })),
  },
  {
    name: "coins",
    parameters: { listCryptoQuotes: "ids" },
    isComplete: false,
    values: () => [...TRACKED_COINS].map(([id, paprikaId]) => ({ id, name: tickerOf(paprikaId) })),
  },
  {
    name: "index-countries",
    parameters: { getCountryStockIndex: "country_code" },
    isComplete: true,
    values: () => [...STOCK_INDICES].map(([id, { name }]) => ({ id, name })),
  },
] as const satisfies readonly Identifiers[];
