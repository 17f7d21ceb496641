import { create } from "@bufbuild/protobuf";
import {
  ShippingIndex_Measure as Measure,
  type ShippingIndex,
  ShippingIndexSchema,
} from "../../../gen/worldmon/supply_chain/v1/supply_chain_pb.js";
import { roundedChange } from "../../base/numbers.js";
import { isoDate } from "../../base/time.js";
import { type FredSeries, observationsOf } from "../../providers/fred/index.js";

export const FREIGHT_INDICES = [
  {
    id: "PCU483111483111",
    measure: Measure.PRICE,
    description: "Prices received by US deep-sea freight carriers. It is not a container spot rate.",
  },
  {
    id: "PCU484121484121",
    measure: Measure.PRICE,
    description: "Prices received by US long-distance truckload carriers.",
  },
  {
    id: "TSIFRGHT",
    measure: Measure.VOLUME,
    description: "The volume of US for-hire freight, published about three months late. It is not a price.",
  },
] as const;

/** Undefined when the series has no value up to now. */
export function toShippingIndex(
  facts: (typeof FREIGHT_INDICES)[number],
  series: FredSeries,
  months: number,
  nowMs: number,
): ShippingIndex | undefined {
  const history = observationsOf(series, months, -Infinity, nowMs);
  const latest = history.at(-1);
  if (!latest) return undefined;
  // By date, not by position, as a month can be missing.
  const changeOver = (monthsBack: number): number | undefined => {
    const then = new Date(latest.atMs);
    const thenMs = then.setUTCMonth(then.getUTCMonth() - monthsBack);
    return roundedChange(observationsOf(series, 1, thenMs, thenMs)[0]?.value, latest.value, 2);
  };
  return create(ShippingIndexSchema, {
    ...facts,
    name: series.title,
    unit: series.units,
    value: latest.value,
    date: isoDate(latest.atMs),
    changePercent: changeOver(1),
    yearChangePercent: changeOver(12),
    history: history.map(({ atMs, value }) => ({ date: isoDate(atMs), value })),
  });
}
