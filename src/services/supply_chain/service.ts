import { SupplyChainServiceRoutes } from "../../../gen/worldmon/supply_chain/v1/supply_chain_routes.js";
import { Recorder } from "../../datasets/series/recorder.js";
import { chokepointsSubject } from "../../datasets/series/subjects.js";
import { boxOf, inBox } from "../../geo/box.js";
import { countBetween, fred, fredSeries } from "../../providers/fred/index.js";
import { imfPortwatch } from "../../providers/imf-portwatch/index.js";
import { ngaMsi } from "../../providers/nga-msi/index.js";
import { EDITION, usgsMinerals } from "../../providers/usgs-minerals/index.js";
import { useBundled } from "../../request/bundled.js";
import { defineDomain } from "../../request/domain.js";
import { readChokepoints } from "./chokepoints.js";
import { criticalMinerals } from "./minerals.js";
import { FREIGHT_INDICES, toShippingIndex } from "./shipping.js";

export const supplyChain = defineDomain(SupplyChainServiceRoutes, {
  providers: {
    getShippingRates: [fred],
    getChokepointStatus: [imfPortwatch, ngaMsi],
    getCriticalMinerals: [usgsMinerals],
  },
  jobs: (deps) => [new Recorder(chokepointsSubject, deps, readChokepoints).job()],
  create(deps) {
    const { settings } = deps;
    const statuses = new Recorder(chokepointsSubject, deps, readChokepoints);
    return {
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
        const box = boxOf(request);
        const { chokepoints, record } = await statuses.answer(request.asOf, context);
        const wanted = chokepoints.filter(({ location }) => inBox(box, location));
        const uncounted = wanted.filter(({ date }) => !date).map(({ name }) => name);
        if (uncounted.length > 0)
          context.report(imfPortwatch, { partial: `It has no counts for: ${uncounted.join(", ")}` });
        return { chokepoints: wanted, record };
      },

      async getCriticalMinerals(_, context) {
        const note = `Estimates for ${EDITION.productionYear}, bundled with the server`;
        const dataAtMs = Date.UTC(EDITION.productionYear, 11, 31);
        if (!useBundled(context, usgsMinerals, settings, { note, dataAtMs })) throw context.toUnavailableError();
        return { minerals: criticalMinerals(), edition: EDITION.name };
      },
    };
  },
});
