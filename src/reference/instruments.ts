/** Something that is quoted, under the symbol that Yahoo Finance gives it. */
export interface Instrument {
  readonly symbol: string;
  readonly name: string;
  readonly display: string;
}

const named = (symbol: string, name: string, display = symbol): Instrument => ({ symbol, name, display });

/** What a request for quotes gets when it names no symbol. */
export const DEFAULT_INSTRUMENTS: readonly Instrument[] = [
  named("^GSPC", "S&P 500", "S&P 500"),
  named("^DJI", "Dow Jones Industrial Average", "Dow"),
  named("^IXIC", "Nasdaq Composite", "Nasdaq"),
  named("^VIX", "CBOE Volatility Index", "VIX"),
  named("AAPL", "Apple Inc."),
  named("MSFT", "Microsoft Corporation"),
  named("NVDA", "NVIDIA Corporation"),
  named("GOOGL", "Alphabet Inc."),
  named("AMZN", "Amazon.com, Inc."),
  named("META", "Meta Platforms, Inc."),
  named("AVGO", "Broadcom Inc."),
  named("TSLA", "Tesla, Inc."),
  named("BRK-B", "Berkshire Hathaway Inc."),
  named("JPM", "JPMorgan Chase & Co."),
  named("WMT", "Walmart Inc."),
  named("XOM", "Exxon Mobil Corporation"),
];

/** Yahoo names a future by its contract month and gives no quantity, so these names stand in. */
export const COMMODITIES: readonly Instrument[] = [
  named("GC=F", "Gold futures, per troy ounce", "Gold"),
  named("SI=F", "Silver futures, per troy ounce", "Silver"),
  named("HG=F", "Copper futures, per pound", "Copper"),
  named("PL=F", "Platinum futures, per troy ounce", "Platinum"),
  named("CL=F", "WTI crude oil futures, per barrel", "WTI"),
  named("BZ=F", "Brent crude oil futures, per barrel", "Brent"),
  named("NG=F", "Henry Hub natural gas futures, per MMBtu", "US gas"),
  named("TTF=F", "Dutch TTF natural gas futures, per MWh", "EU gas"),
  named("ZW=F", "Chicago wheat futures, per bushel", "Wheat"),
  named("ZC=F", "Corn futures, per bushel", "Corn"),
];

/** What the price of a default instrument or a commodity is quoted in. */
export function unitOf(symbol: string): string {
  return symbol.startsWith("^") ? "index points" : (OTHER_UNITS[symbol] ?? "USD");
}

const OTHER_UNITS: Readonly<Record<string, string>> = { "TTF=F": "EUR", "ZW=F": "US cents", "ZC=F": "US cents" };

/** The name of each US sector, by the fund that tracks it. */
export const SECTORS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    XLK: "Technology",
    XLF: "Financials",
    XLE: "Energy",
    XLV: "Health Care",
    XLY: "Consumer Discretionary",
    XLP: "Consumer Staples",
    XLI: "Industrials",
    XLU: "Utilities",
    XLB: "Materials",
    XLRE: "Real Estate",
    XLC: "Communication Services",
    SMH: "Semiconductors",
  }),
);

/** The issuer of each US spot bitcoin fund, by ticker. */
export const BITCOIN_FUNDS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    IBIT: "BlackRock",
    FBTC: "Fidelity",
    ARKB: "ARK 21Shares",
    BITB: "Bitwise",
    GBTC: "Grayscale",
    HODL: "VanEck",
    BRRR: "CoinShares",
    EZBC: "Franklin Templeton",
    BTCO: "Invesco",
    BTCW: "WisdomTree",
  }),
);
