import { InfrastructureServiceRoutes } from "../../../gen/worldmon/infrastructure/v1/infrastructure_routes.js";
import { readCableHealth } from "../../datasets/cables/health.js";
import { pageOutages } from "../../datasets/outages/index.js";
import { Recorder } from "../../datasets/series/recorder.js";
import { cablesSubject, statusesSubject } from "../../datasets/series/subjects.js";
import { boxOf } from "../../geo/box.js";
import { cloudflareRadar } from "../../providers/cloudflare-radar/index.js";
import { ioda } from "../../providers/ioda/index.js";
import { ngaMsi } from "../../providers/nga-msi/index.js";
import { statusPages } from "../../providers/status-pages/index.js";
import { allPages } from "../../providers/status-pages/pages.js";
import { submarineCableMap } from "../../providers/submarine-cable-map/index.js";
import { type Deps, defineDomain } from "../../request/domain.js";
import { rangeOf } from "../../request/range.js";
import { deleteBaseline, pageBaselines } from "./baseline-admin.js";
import { readBaseline, recordBatch } from "./baselines.js";
import { readStatuses } from "./statuses.js";
import { anomalyOf, sampleDeviation } from "./welford.js";

const SAMPLES_NEEDED = 10;

const statusRecorder = (deps: Deps): Recorder<typeof statusesSubject.schema> =>
  new Recorder(statusesSubject, deps, async (context) => ({
    statuses: await readStatuses(allPages(deps.settings), context),
  }));

const cableRecorder = (deps: Deps): Recorder<typeof cablesSubject.schema> =>
  new Recorder(cablesSubject, deps, async (context) => ({
    generatedAt: BigInt(context.nowMs),
    cables: await readCableHealth(context),
  }));

export const infrastructure = defineDomain(InfrastructureServiceRoutes, {
  providers: {
    listInternetOutages: [ioda, cloudflareRadar],
    listServiceStatuses: [statusPages],
    getCableHealth: [ngaMsi, submarineCableMap],
    getTemporalBaseline: [],
    recordBaselineSnapshot: [],
    listBaselines: [],
    deleteBaseline: [],
  },
  jobs: (deps) => [statusRecorder(deps).job(), cableRecorder(deps).job()],
  create(deps) {
    const { store } = deps;
    const [services, cables] = [statusRecorder(deps), cableRecorder(deps)];
    return {
      async listInternetOutages(request, context) {
        const query = { ...request, range: rangeOf(request, context.nowMs, 0), box: boxOf(request) };
        const { items, pagination } = await pageOutages(context, query);
        return { outages: items, pagination };
      },

      async listServiceStatuses({ status, asOf }, context) {
        const { statuses, record } = await services.answer(asOf, context);
        return { statuses: statuses.filter((service) => status === undefined || service.status === status), record };
      },

      getCableHealth: ({ asOf }, context) => cables.answer(asOf, context),

      async getTemporalBaseline(request) {
        const moments = await readBaseline(store.documents, request);
        const progress = { sampleCount: moments.samples, samplesNeeded: SAMPLES_NEEDED };
        if (moments.samples < SAMPLES_NEEDED) return { ...progress, learning: true };
        return {
          ...progress,
          baseline: { mean: moments.mean, stdDev: sampleDeviation(moments), sampleCount: moments.samples },
          anomaly: request.count === undefined ? undefined : anomalyOf(moments, request.count),
        };
      },

      recordBaselineSnapshot: async ({ updates }, context) => recordBatch(store.documents, updates, context),

      async listBaselines(request, context) {
        const { items, pagination } = await pageBaselines(store.documents, request, context);
        return { baselines: items, pagination };
      },

      deleteBaseline: async (request, context) => ({
        deleted: await deleteBaseline(store.documents, request, context),
      }),
    };
  },
});
