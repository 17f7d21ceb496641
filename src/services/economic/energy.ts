import type { MessageInitShape as Init } from "@bufbuild/protobuf";
import type {
  EnergyPriceSchema,
  GetEnergyCapacityResponseSchema,
} from "../../../gen/worldmon/economic/v1/economic_pb.js";
import { roundedChange } from "../../base/numbers.js";
import { DAY_MS } from "../../base/time.js";
import type { Observation } from "../../models/observation.js";
import { eia, eiaCapacity, eiaPrices } from "../../providers/eia/index.js";
import { fred, fredSeries, observationsOf } from "../../providers/fred/index.js";
import { yahooFinance, yahooQuote } from "../../providers/yahoo-finance/index.js";
import { ENERGY_COMMODITIES, ENERGY_SOURCES, type EnergyCommodity } from "../../reference/energy.js";
import type { RequestContext } from "../../request/context.js";

type Price = Init<typeof EnergyPriceSchema>;

function pricesOf(commodities: readonly EnergyCommodity[], histories: (readonly Observation[] | undefined)[]): Price[] {
  return commodities.flatMap(({ id, name, unit }, index) => {
    const [previous, latest] = [histories[index]?.at(-2), histories[index]?.at(-1)];
    if (!latest) return [];
    return {
      commodity: id,
      name,
      unit,
      price: latest.value,
      change: roundedChange(previous?.value, latest.value),
      priceAt: BigInt(latest.atMs),
    };
  });
}

async function futuresPrices(context: RequestContext, commodities: readonly EnergyCommodity[]): Promise<Price[]> {
  const symbols = commodities.map(({ futuresSymbol }) => futuresSymbol);
  const quotes = await context.needSome(yahooQuote, symbols);
  const prices = commodities.flatMap(({ id, name, unit }, index): Price[] => {
    const quote = quotes[index];
    if (quote?.currency !== "USD") {
      if (quote !== undefined) context.report(yahooFinance, { partial: `It has no dollar quote for ${name}` });
      return [];
    }
    const { price, change, quotedAt } = quote;
    const priceAt = BigInt(Math.floor(Number(quotedAt) / DAY_MS) * DAY_MS);
    return [{ commodity: id, name: `${name} futures`, unit, price, change, priceAt, standIn: true }];
  });
  if (prices.length === 0) throw context.toUnavailableError();
  context.note(yahooFinance, "A stand-in: these are quotes of the nearest futures contracts, not spot prices");
  return prices;
}

export function energyPrices(context: RequestContext, ids: readonly string[]): Promise<Price[]> {
  const asked = [...new Set(ids)].flatMap((id) => ENERGY_COMMODITIES.filter((commodity) => commodity.id === id));
  const commodities = asked.length > 0 ? asked : ENERGY_COMMODITIES;
  return context.firstOf([
    {
      provider: eia,
      async answer(context) {
        const seriesIds = commodities.map((commodity) => commodity.eia);
        return pricesOf(commodities, await context.needSome(eiaPrices, seriesIds));
      },
    },
    {
      provider: fred,
      async answer(context) {
        const seriesIds = commodities.map((commodity) => commodity.fredSeries);
        const all = await context.needSome(fredSeries, seriesIds);
        const histories = all.map((series) => series && observationsOf(series, 2, -Infinity, context.nowMs));
        return pricesOf(commodities, histories);
      },
    },
    { provider: yahooFinance, answer: (context) => futuresPrices(context, commodities) },
  ]);
}

export async function energyCapacity(
  context: RequestContext,
  asked: readonly string[],
  years: number,
): Promise<Init<typeof GetEnergyCapacityResponseSchema>> {
  const all = await context.need(eiaCapacity, null);
  const firstYear = (all.at(-1)?.year ?? 0) - years + 1;
  const sources = new Set(asked.length > 0 ? asked : ENERGY_SOURCES.keys());
  const series = [...sources].flatMap((energySource) => {
    const data = all
      .filter(({ source, year }) => source === energySource && year >= firstYear)
      .map(({ year, capacityMw }) => ({ year, capacityMw }));
    if (data.length > 0) return { energySource, name: ENERGY_SOURCES.get(energySource), data };
    context.note(eia, `It has no figure for ${energySource} in these years`);
    return [];
  });
  return { series, truncated: all.some(({ source, year }) => sources.has(source) && year < firstYear) };
}
