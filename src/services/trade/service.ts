import { TradeServiceRoutes } from "../../../gen/worldmon/trade/v1/trade_routes.js";
import { type Position, sortedBy } from "../../base/order.js";
import { unComtrade } from "../../providers/un-comtrade/index.js";
import { wits } from "../../providers/wits/index.js";
import { worldBank } from "../../providers/world-bank/index.js";
import { barrierPosition, restrictionPosition, wto, wtoNotices, wtoRestrictions } from "../../providers/wto/index.js";
import { MAX_LIST_ITEMS } from "../../providers/wto/provider.js";
import { type Economy, EUROPEAN_UNION, hasWtoCode, isEuState } from "../../reference/economies.js";
import { rejoinNames } from "../../reference/written-countries.js";
import type { RequestContext } from "../../request/context.js";
import { defineDomain } from "../../request/domain.js";
import { flowSources } from "./flows.js";
import { identifiers } from "./identifiers.js";
import { memberOf, seriesQueryOf } from "./query.js";
import { firstSeries, oldestFetchMs } from "./series.js";
import { tariffSources } from "./tariffs.js";

function envelopeOf(context: RequestContext): { fetchedAt: string; upstreamUnavailable: boolean } {
  const fetchedAtMs = oldestFetchMs(context);
  return {
    fetchedAt: fetchedAtMs === undefined ? "" : new Date(fetchedAtMs).toISOString(),
    upstreamUnavailable: context.sourceReport.degraded || context.sourceReport.empty,
  };
}

/** The latest that the members have notified. `read` takes a WTO code, or "" for all, and gives undefined on a failure. */
async function notifiedBy<Item>(
  context: RequestContext,
  { country, countries, limit }: { country: string; countries: readonly string[]; limit: number },
  positionOf: (record: Item) => Position,
  read: (member: string) => Promise<readonly Item[] | undefined>,
): Promise<{ records: Item[]; truncated: boolean }> {
  const ofMember = async (member: Economy): Promise<readonly Item[]> => {
    const own = hasWtoCode(member) ? await read(member.code) : [];
    if (own?.length === 0) context.note(wto, `It lists none for ${member.name}`);
    if (!own || !isEuState(member)) return own ?? [];
    context.note(wto, "Measures of the European Union (918) also apply in its member states");
    return own.length > 0 ? own : ofMember(EUROPEAN_UNION);
  };
  const listed = rejoinNames(countries).map((text, index) => memberOf(`countries[${index}]`, text));
  const members = country ? [memberOf("country", country), ...listed] : listed;
  const lists = members.length > 0 ? await Promise.all(members.map(ofMember)) : [(await read("")) ?? []];
  const all = sortedBy(lists.flat(), positionOf);
  const truncated = all.length > limit || lists.some(({ length }) => length >= MAX_LIST_ITEMS);
  return { records: all.slice(0, limit), truncated };
}

export const trade = defineDomain(TradeServiceRoutes, {
  providers: {
    getTradeRestrictions: [wto],
    getTariffTrends: [wto, wits, worldBank],
    getTradeFlows: [wto, wits, unComtrade, worldBank],
    getTradeBarriers: [wto],
  },
  identifiers,
  create: () => ({
    async getTradeRestrictions(request, context) {
      const { records, truncated } = await notifiedBy(
        context,
        request,
        restrictionPosition,
        async (member) => (await context.read(wtoRestrictions, member)).value,
      );
      return { restrictions: records, truncated, ...envelopeOf(context) };
    },

    async getTariffTrends(request, context) {
      const query = seriesQueryOf(request);
      const { points, truncated } = await firstSeries(context, tariffSources(query), query.years);
      return { datapoints: points, truncated, ...envelopeOf(context) };
    },

    async getTradeFlows(request, context) {
      const query = seriesQueryOf(request);
      const { points, truncated } = await firstSeries(context, flowSources(query), query.years);
      return { flows: points, truncated, ...envelopeOf(context) };
    },

    async getTradeBarriers(request, context) {
      const { records, truncated } = await notifiedBy(
        context,
        request,
        barrierPosition,
        async (member) => (await context.read(wtoNotices, { member, area: request.measureType })).value,
      );
      return { barriers: records, truncated, ...envelopeOf(context) };
    },
  }),
});
