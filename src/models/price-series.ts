/** One price in a series. Every provider's series goes through `checkSeries` before changes or means are computed. */

export interface Bar {
  /** Days since 1970, by the exchange's calendar. */
  day: number;
  close: number;
  volume: number | undefined;
}

export interface Split {
  /** The first day of trading at the new price. */
  day: number;
  /** New shares for each old one: 4 for a 4:1 split, 0.1 for a 1:10 reverse split. */
  ratio: number;
}

export interface PriceSeries {
  price: number;
  /** The day of the price. */
  day: number;
  currency: string;
  previousClose?: number | undefined;
  /** Oldest first. */
  bars?: readonly Bar[];
  splits?: readonly Split[];
}

export interface CheckedSeries {
  /** Undefined when the price itself is a missing value. */
  price: number | undefined;
  previousClose: number | undefined;
  bars: Bar[];
  /** What was corrected or left out. Empty when nothing was. */
  note: string;
}

const FINDINGS = {
  splitApplied: "prices from before a split were adjusted",
  splitUnclear: "prices from before a split were left out, as it is unclear whether they allow for it",
  unitCorrected: "a price in the wrong unit was multiplied by 100",
  zero: "a close of 0, or next to it, was left out",
  outlier: "a close far out of line with the others was left out",
};
type Findings = Set<keyof typeof FINDINGS>;

/** Hundredths of a currency, which providers mix with the currency itself. */
const MINOR_UNITS = new Set(["GBp", "GBX", "ZAc", "ILA", "USX"]);
const MAJOR_UNITS = new Set(["GBP", "ZAR", "ILS"]);
/** A value this many times smaller than its neighbour is a placeholder for a missing price. */
const ZERO_FACTOR = 10_000;
/** A rise by this factor in one step is treated as bad data. A fall by this factor can be real. */
const JUMP_FACTOR = 50;
const MAX_SPIKE_BARS = 10;

const isWithin = (factor: number, a: number, b: number): boolean => a / b <= factor && a / b >= 1 / factor;
const isHundredthOf = (small: number, large: number): boolean => isWithin(1.5, small * 100, large);
const isZeroBeside = (value: number, other: number): boolean => Math.abs(value) * ZERO_FACTOR <= Math.abs(other);
/** Without the noise of binary arithmetic: 6.03 × 100 is 603. */
const scaled = (value: number, factor: number): number => Number((value * factor).toPrecision(12));

/**
 * Providers mostly adjust history for a split, but not always. The price change on the split's day shows whether they
 * did.
 */
function adjustForSplit(bars: readonly Bar[], price: number, { day, ratio }: Split, found: Findings): readonly Bar[] {
  const priced = bars.filter(({ close }) => !isZeroBeside(close, price));
  const before = priced.findLast((bar) => bar.day < day);
  if (!before) return bars;
  const step = before.close / (priced.find((bar) => bar.day >= day)?.close ?? price);
  // Allows for normal movement, but is narrow enough that a step cannot match both adjusted and unadjusted.
  const tolerance = Math.min(2, Math.cbrt(Math.max(ratio, 1 / ratio)));
  if (isWithin(tolerance, step, 1)) return bars;
  if (!isWithin(tolerance, step, ratio)) {
    found.add("splitUnclear");
    return bars.filter((bar) => bar.day >= day);
  }
  found.add("splitApplied");
  return bars.map((bar) =>
    bar.day < day ? { ...bar, close: scaled(bar.close, 1 / ratio), volume: bar.volume && bar.volume * ratio } : bar,
  );
}

/** Goes back from the latest price and compares each close with the nearest later one that was kept. */
function withoutBadCloses(bars: readonly Bar[], price: number, currency: string, found: Findings): Bar[] {
  const hasTwoUnits = MINOR_UNITS.has(currency) || MAJOR_UNITS.has(currency);
  // Ratios mean little on the way through zero, as oil went in April 2020.
  const crossesZero = price < 0 || bars.some(({ close }) => close < 0);
  const kept: Bar[] = [];
  for (const [index, bar] of [...bars.entries()].reverse()) {
    const { close } = bar;
    const next = kept.at(-1)?.close ?? price;
    // A crash stays down. After a spike the price is back where it was.
    const isSpike = (): boolean =>
      close >= next * JUMP_FACTOR &&
      bars.slice(Math.max(index - MAX_SPIKE_BARS, 0), index).some((earlier) => isWithin(2, earlier.close, next));
    if (isZeroBeside(close, next)) found.add("zero");
    else if (crossesZero) kept.push(bar);
    else if (MINOR_UNITS.has(currency) && isHundredthOf(close, next)) {
      found.add("unitCorrected");
      kept.push({ ...bar, close: scaled(close, 100) });
    } else if (close * JUMP_FACTOR <= next || isSpike() || (hasTwoUnits && isHundredthOf(next, close)))
      found.add("outlier");
    else kept.push(bar);
  }
  return kept.reverse();
}

/** The price is trusted over the closes, unless the previous close and the bars agree against it. */
function checkedPrice(series: PriceSeries, found: Findings): number | undefined {
  const { price, day, currency, previousClose, bars = [], splits = [] } = series;
  if (splits.some((split) => split.day === day)) return price;
  // The last bar is often a copy of the price, so it is not independent evidence.
  const lastClose = bars.findLast(({ close }) => close !== 0 && !isWithin(1.0001, close, price))?.close;
  const references = [previousClose, lastClose].filter((close) => close !== undefined);
  if (references.length > 0 && references.every((close) => isZeroBeside(price, close))) return undefined;
  const isInMajorUnit =
    MINOR_UNITS.has(currency) && references.length === 2 && references.every((close) => isHundredthOf(price, close));
  if (!isInMajorUnit) return price;
  found.add("unitCorrected");
  return scaled(price, 100);
}

/** Corrects splits and unit errors where the cause is clear, and leaves out the other closes that cannot be right. */
export function checkSeries(series: PriceSeries): CheckedSeries {
  const { day, currency, splits = [] } = series;
  const found: Findings = new Set();
  const price = checkedPrice(series, found);
  if (!price) return { price: undefined, previousClose: undefined, bars: [], note: "" };
  const newestFirst = splits.filter((split) => split.day <= day).sort((a, b) => b.day - a.day);
  const check = (bars: readonly Bar[]): Bar[] => {
    const adjusted = newestFirst.reduce((soFar, split) => adjustForSplit(soFar, price, split, found), bars);
    return withoutBadCloses(adjusted, price, currency, found);
  };
  const bars = check(series.bars ?? []);
  // Checked separately from the bars, as a provider may have adjusted either without the other.
  const [previous] =
    series.previousClose === undefined ? [] : check([{ day: day - 1, close: series.previousClose, volume: undefined }]);
  return { price, previousClose: previous?.close, bars, note: [...found].map((kind) => FINDINGS[kind]).join("; ") };
}

/** A percent change that the provider computed. Undefined when either end of it must have been next to 0. */
export function checkedChange(percent: number | undefined): number | undefined {
  if (percent === undefined) return undefined;
  const growth = 1 + percent / 100;
  return growth === 0 || isZeroBeside(1, growth) ? undefined : percent;
}

/**
 * The days on which a market was open, oldest first, from several of its listings. One series cannot tell a holiday
 * from a missing row. A bar without trades proves nothing, as providers pad holidays with them.
 */
export function sessionDays(listings: readonly ({ bars: readonly Bar[] } | undefined)[]): number[] {
  const traded = listings.flatMap((listing) => listing?.bars ?? []).filter(({ volume }) => volume !== 0);
  return [...new Set(traded.map(({ day }) => day))].sort((a, b) => a - b);
}
