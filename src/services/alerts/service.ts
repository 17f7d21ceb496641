import { AlertsServiceRoutes } from "../../../gen/worldmon/alerts/v1/alerts_routes.js";
import { allKinds } from "../../ingest/kinds/index.js";
import { defineDomain } from "../../request/domain.js";
import { listAlerts, resendAlert, sendTestAlert } from "./alerts.js";
import { exportSites, importSites } from "./import-export.js";
import { raisingJobs } from "./jobs.js";
import { previewWatchlist } from "./preview.js";
import { readSites } from "./site-file/read.js";
import {
  createWatchlist,
  deleteWatchlist,
  getWatchlist,
  listWatchlists,
  rotateWebhookSecret,
  updateWatchlist,
} from "./watchlists.js";

export const alerts = defineDomain(AlertsServiceRoutes, {
  providers: {
    createWatchlist: [],
    getWatchlist: [],
    listWatchlists: [],
    updateWatchlist: [],
    deleteWatchlist: [],
    readSites: [],
    importSites: [],
    exportSites: [],
    rotateWebhookSecret: [],
    listAlerts: [],
    sendTestAlert: [],
    resendAlert: [],
    previewWatchlist: [...new Set(allKinds.flatMap(({ sources }) => sources.map(({ provider }) => provider)))],
  },
  jobs: raisingJobs,
  create: (deps) => ({
    createWatchlist: (request, context) => createWatchlist(deps, request, context),
    getWatchlist: async ({ id }, context) => ({ watchlist: await getWatchlist(context, id) }),
    listWatchlists: (_, context) => listWatchlists(context),
    updateWatchlist: (request, context) => updateWatchlist(deps, request, context),
    deleteWatchlist,
    readSites,
    importSites: (request, context) => importSites(deps, request, context),
    exportSites,
    rotateWebhookSecret: (request, context) => rotateWebhookSecret(deps, request, context),
    listAlerts,
    sendTestAlert: (request, context) => sendTestAlert(deps, request, context),
    resendAlert: (request, context) => resendAlert(deps, request, context),
    previewWatchlist: (request, context) => previewWatchlist(deps, request, context),
  }),
});
