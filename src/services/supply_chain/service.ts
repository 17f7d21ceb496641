import { SupplyChainServiceRoutes } from "../../../gen/worldmon/supply_chain/v1/supply_chain_routes.js";
import { boxOf, inBox } from "../../geo/box.js";
import { isInForce } from "../../models/navigational-warnings.js";
import { countBetween, fred, fredSeries } from "../../providers/fred/index.js";
import { imfPortwatch, portwatchTransits } from "../../providers/imf-portwatch/index.js";
import { ngaMsi, ngaWarnings } from "../../providers/nga-msi/index.js";
import { EDITION, usgsMinerals } from "../../providers/usgs-minerals/index.js";
import { chokepoints } from "../../reference/chokepoints.js";
import { useBundled } from "../../request/bundled.js";
import { defineDomain } from "../../request/domain.js";
import { noticesByChokepoint, transitSummaryOf } from "./chokepoints.js";
import { criticalMinerals } from "./minerals.js";
import { FREIGHT_INDICES, toShippingIndex } from "./shipping.js";

export const supplyChain = defineDomain(SupplyChainServiceRoutes, {
  providers: {
    getShippingRates: [fred],
    getChokepointStatus: [imfPortwatch, ngaMsi],
    getCriticalMinerals: [usgsMinerals],
  },
  create: ({ settings }) => ({
    async getShippingRates({ months }, context) {
      const ids = FREIGHT_INDICES.map(({ id }) => id);
      const all = await context.needSome(fredSeries, ids);
      return {
        indices: FREIGHT_INDICES.flatMap(
          (facts, at) => (all[at] && toShippingIndex(facts, all[at], months, context.nowMs)) ?? [],
        ),
        truncated: all.some((series) => series && countBetween(series, -Infinity, context.nowMs) > months),
      };
    },

    async getChokepointStatus(request, context) {
      const [transits, warnings] = await Promise.all([
        context.need(portwatchTransits, null),
        context.read(ngaWarnings, null),
      ]);
      const nearby = warnings.value && (await noticesByChokepoint([warnings.value]));
      const box = boxOf(request);
      const wanted = chokepoints.filter(({ location }) => inBox(box, location));
      const uncounted = wanted.filter(({ portwatchId }) => !transits.has(portwatchId)).map(({ name }) => name);
      if (uncounted.length > 0)
        context.report(imfPortwatch, { partial: `It has no counts for: ${uncounted.join(", ")}` });
      return {
        chokepoints: wanted.map((chokepoint) => {
          const { id, name, region, location, portwatchId } = chokepoint;
          const days = transits.get(portwatchId);
          const activeWarnings = nearby?.get(chokepoint)?.filter((notice) => isInForce(notice, context.nowMs)).length;
          return { id, name, region, location, ...(days && transitSummaryOf([days])), activeWarnings };
        }),
      };
    },

    async getCriticalMinerals(_, context) {
      const note = `Estimates for ${EDITION.productionYear}, bundled with the server`;
      const dataAtMs = Date.UTC(EDITION.productionYear, 11, 31);
      if (!useBundled(context, usgsMinerals, settings, { note, dataAtMs })) throw context.toUnavailableError();
      return { minerals: criticalMinerals(), edition: EDITION.name };
    },
  }),
});
