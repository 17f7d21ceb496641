import { DAY_MS, MINUTE_MS } from "../base/time.js";
import { drift } from "./drift.js";
import { noise } from "./sample.js";

const LEVELS = new Map(
  Object.entries({
    "^GSPC": 6800,
    "^DJI": 47_000,
    "^IXIC": 23_000,
    "^VIX": 18,
    "GC=F": 4000,
    "SI=F": 50,
    "HG=F": 5,
    "PL=F": 1600,
    "CL=F": 72,
    "BZ=F": 76,
    "NG=F": 3.3,
    "TTF=F": 32,
    "ZW=F": 540,
    "ZC=F": 430,
    "JPY=X": 150,
    "BTC-USD": 85_000,
    "ETH-USD": 3000,
    "BNB-USD": 800,
    "SOL-USD": 140,
    "XRP-USD": 2,
    "ADA-USD": 0.5,
    "DOGE-USD": 0.15,
    "TRX-USD": 0.3,
    "AVAX-USD": 16,
    "LINK-USD": 14,
    QQQ: 600,
    XLP: 80,
  }),
);

function levelOf(symbol: string): number {
  if (symbol.endsWith("=X")) return 0.8 + 0.6 * noise(symbol);
  return /^\^|\.(SS|MI|IS|PS|AE|OL)$/.test(symbol) ? 2000 + 30_000 * noise(symbol) : 25 + 400 * noise(symbol) ** 2;
}

/** An invented price that depends only on symbol and time, so that every sample agrees on it. */
export function priceAt(symbol: string, ms: number): number {
  const swing = symbol.endsWith("=X") ? 0.05 : symbol.endsWith("-USD") ? 0.3 : 0.15;
  const move = drift(symbol, ms / DAY_MS) + 0.04 * drift(`${symbol} intraday`, ms / (5 * MINUTE_MS));
  return Number(((LEVELS.get(symbol) ?? levelOf(symbol)) * (1 + swing * move)).toPrecision(5));
}
