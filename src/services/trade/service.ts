import { TradeServiceRoutes } from "../../../gen/worldmon/trade/v1/trade_routes.js";
import { type Position, sortedBy } from "../../base/order.js";
import { unComtrade } from "../../providers/un-comtrade/index.js";
import { wits } from "../../providers/wits/index.js";
import { worldBank } from "../../providers/world-bank/index.js";
import { barrierPosition, restrictionPosition, wto, wtoNotices, wtoRestrictions } from "../../providers/wto/index.js";
import { MOST_KEPT } from "../../providers/wto/provider.js";
import { type Economy, EUROPEAN_UNION, hasWtoCode, isEuState } from "../../reference/economies.js";
import type { Call } from "../../request/context.js";
import { defineDomain } from "../../request/domain.js";
import { flowSources } from "./flows.js";
import { identifiers } from "./identifiers.js";
import { memberOf, questionOf } from "./question.js";
import { firstSeries, oldestFetchMs } from "./series.js";
import { tariffSources } from "./tariffs.js";

function envelopeOf(call: Call): { fetchedAt: string; upstreamUnavailable: boolean } {
  const fetchedAtMs = oldestFetchMs(call);
  return {
    fetchedAt: fetchedAtMs === undefined ? "" : new Date(fetchedAtMs).toISOString(),
    upstreamUnavailable: call.ledger.degraded || call.ledger.empty,
  };
}

/** The latest that the members have notified. `read` takes a WTO code, or "" for all, and gives undefined on a failure. */
async function notifiedBy<Record>(
  call: Call,
  { countries, limit }: { countries: readonly string[]; limit: number },
  positionOf: (record: Record) => Position,
  read: (member: string) => Promise<readonly Record[] | undefined>,
): Promise<{ records: Record[]; truncated: boolean }> {
  const ofMember = async (member: Economy): Promise<readonly Record[]> => {
    const own = hasWtoCode(member) ? await read(member.code) : [];
    if (own?.length === 0) call.note(wto, `It lists none for ${member.name}`);
    if (!own || !isEuState(member)) return own ?? [];
    call.note(wto, "Measures of the European Union (918) also apply in its member states");
    return own.length > 0 ? own : ofMember(EUROPEAN_UNION);
  };
  const members = countries.map((text, index) => memberOf(`countries[${index}]`, text));
  const lists = members.length > 0 ? await Promise.all(members.map(ofMember)) : [(await read("")) ?? []];
  const all = sortedBy(lists.flat(), positionOf);
  const truncated = all.length > limit || lists.some(({ length }) => length >= MOST_KEPT);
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
    async getTradeRestrictions(request, call) {
      const { records, truncated } = await notifiedBy(
        call,
        request,
        restrictionPosition,
        async (member) => (await call.read(wtoRestrictions, member)).value,
      );
      return { restrictions: records, truncated, ...envelopeOf(call) };
    },

    async getTariffTrends(request, call) {
      const question = questionOf(request);
      const { points, truncated } = await firstSeries(call, tariffSources(question), question.years);
      return { datapoints: points, truncated, ...envelopeOf(call) };
    },

    async getTradeFlows(request, call) {
      const question = questionOf(request);
      const { points, truncated } = await firstSeries(call, flowSources(question), question.years);
      return { flows: points, truncated, ...envelopeOf(call) };
    },

    async getTradeBarriers(request, call) {
      const { records, truncated } = await notifiedBy(
        call,
        request,
        barrierPosition,
        async (member) => (await call.read(wtoNotices, { member, area: request.measureType })).value,
      );
      return { barriers: records, truncated, ...envelopeOf(call) };
    },
  }),
});
