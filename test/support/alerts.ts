import { create } from "@bufbuild/protobuf";
import { Alert_Type, AlertSchema } from "../../gen/worldmon/alerts/v1/alert_pb.js";
import { SiteSchema, WatchlistSchema } from "../../gen/worldmon/alerts/v1/watchlist_pb.js";
import { Event_Confidence, Event_Kind, Event_Severity } from "../../gen/worldmon/events/v1/event_pb.js";
import { checkSites } from "../../src/services/alerts/sites.js";
import { startEvents } from "./events.js";
import { jobsOf } from "./series.js";

export const [CREATE, GET, LIST, UPDATE, DELETE] = ["create", "get", "list", "update", "delete"].map(
  (verb) => `alerts/${verb}-watchlist${verb === "list" ? "s" : ""}`,
);
export const [ALERTS, TEST, RESEND, ROTATE, PREVIEW] = [
  "list-alerts",
  "send-test-alert",
  "resend-alert",
  "rotate-webhook-secret",
  "preview-watchlist",
].map((name) => `alerts/${name}`);

/** These tests start no delivery, so nothing is sent to it. */
export const ALLOW_LOOPBACK = { WORLDMON_WEBHOOK_ALLOWED_HOSTS: "127.0.0.1" };
export const webhook = (path = "hook") => ({ type: "webhook", url: `http://127.0.0.1:1/${path}` });

/** The ids that the proto gives as examples. */
export const EXAMPLE_WATCHLIST = "wl_0123456789abcdef01234567";
export const EXAMPLE_ALERT = "al_0123456789abcdef01234567";

/** Stores two watchlists with fixed ids, each with two alerts, a webhook and a mailbox. */
export async function saveExamples({ app }) {
  const { sites, hash } = await checkSites([create(SiteSchema, { name: "Depot", lat: 20, lon: 20 })]);
  await app.store.history.alerts.write(async (writer) => {
    for (const [id, alertId] of [
      [EXAMPLE_WATCHLIST, EXAMPLE_ALERT],
      ["wl_other", "al_other"],
    ]) {
      const terms = { kinds: [Event_Kind.AIRPORT_DISRUPTION], minConfidence: Event_Confidence.MEDIUM, siteCount: 1 };
      const watchlist = create(WatchlistSchema, {
        id,
        name: id,
        version: 1,
        minSeverity: Event_Severity.MINOR,
        ...terms,
      });
      const channels = [
        { id: `hook-${id}`, type: "webhook", address: webhook().url, digest: false, secret: "whsec_AAAA" },
        { id: `mail-${id}`, type: "email", address: "ops@example.org", digest: true },
      ];
      await writer.save({ owner: "local", watchlist, channels, afterSequence: 0, vertices: 0, sitesHash: hash }, sites);
      const alertOf = (own) => create(AlertSchema, { id: own, watchlistId: id, type: Alert_Type.TEST });
      await writer.raise("local", [alertOf(alertId), alertOf(`${alertId}-2`)]);
    }
  });
}

/** Adds what alert tests share to a server. `raised` runs the jobs, and gives the alerts since it was last called. */
export function withAlerts(api) {
  const jobs = jobsOf(api);
  const seen = new Set();
  const runJobs = async () => {
    for (const id of ["alert-events", "alert-conditions", "alert-coverage"]) await jobs[id]();
  };
  return {
    ...api,
    runJobs,
    watch: async (fields, headers) => (await api.ok(CREATE, { name: "Plants", ...fields }, headers)).watchlist,
    async raised(headers) {
      await runJobs();
      const all = headers ? (await api.ok(ALERTS, {}, headers)).alerts : await api.walk(ALERTS, {}, "alerts");
      return all.filter(({ id }) => !seen.has(id) && seen.add(id)).reverse();
    },
  };
}

/** A server that ingests nothing. `record` commits revisions. */
export async function startAlerts(options = {}) {
  return withAlerts(await startEvents({ ...options, env: { ...ALLOW_LOOPBACK, ...options.env } }));
}
