import { create } from "@bufbuild/protobuf";
import { type CriticalMineral, CriticalMineralSchema } from "../../../gen/worldmon/supply_chain/v1/supply_chain_pb.js";
import { lazy } from "../../base/lazy.js";
import { round, sum } from "../../base/numbers.js";
import { sortedBy } from "../../base/order.js";
import { deepFreeze } from "../../feeds/snapshot.js";
import { EDITION, MINERAL_PRODUCTION, type MineralProduction } from "../../providers/usgs-minerals/index.js";
import { countryByCode } from "../../reference/countries.js";

function toMineral({ name, measure, worldTonnes, tonnes }: MineralProduction): CriticalMineral {
  const shareOf = (amount: number): number => (amount / worldTonnes) * 100;
  const producers = Object.entries(tonnes).map(([country, productionTonnes]) => ({
    country,
    countryName: countryByCode(country)?.name,
    productionTonnes,
    sharePercent: round(shareOf(productionTonnes), 1),
  }));
  return create(CriticalMineralSchema, {
    name,
    measure,
    year: EDITION.productionYear,
    worldProductionTonnes: worldTonnes,
    hhi: Math.round(sum(Object.values(tonnes).map((amount) => shareOf(amount) ** 2))),
    producers: sortedBy(producers, ({ productionTonnes, country }) => [-productionTonnes, country]),
  });
}

export const criticalMinerals = lazy(() =>
  deepFreeze(sortedBy(MINERAL_PRODUCTION.map(toMineral), ({ hhi, name }) => [-hhi, name])),
);
