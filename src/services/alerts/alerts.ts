// Listing alerts, and sending them on request.

import { type Alert, Alert_Type } from "../../../gen/worldmon/alerts/v1/alert_pb.js";
import {
  type ListAlertsRequest,
  type ResendAlertRequest,
  ResendAlertRequestSchema,
  type SendTestAlertRequest,
  SendTestAlertRequestSchema,
} from "../../../gen/worldmon/alerts/v1/alerts_pb.js";
import { ApiError, invalid, quoted } from "../../base/errors.js";
import { MINUTE_MS } from "../../base/time.js";
import { needWatchlist } from "../../datasets/watchlists/saved.js";
import type { RequestContext } from "../../request/context.js";
import type { Deps } from "../../request/domain.js";
import { needHistory } from "../../request/history.js";
import { pageOf } from "../../request/pages.js";
import type { AlertReader, AlertWriter, StoredChannel, StoredWatchlist } from "../../store/alerts.js";
import { needChannel } from "./channel-list.js";
import { randomId } from "./ids.js";
import { toAlert } from "./raise.js";
import { writeOnce } from "./write-once.js";

/** Tests and repeats reach other people's servers and mailboxes at a caller's word. */
const SENDS_A_MINUTE = 60;

export async function listAlerts({ watchlistId }: ListAlertsRequest, context: RequestContext) {
  const { alerts } = needHistory(context.parts.store);
  const { size, cursor } = context.paging;
  const owner = context.caller.id;
  const read = () =>
    alerts.alertsOf(owner, { watchlistId, beforeSequence: cursor && Number(cursor.after[0]), limit: size + 1 });
  context.dependsOn(async () => (await read()).map(({ alert }) => progressOf(alert)).join());
  if (watchlistId) await needWatchlist(alerts, owner, watchlistId);
  const found = await read();
  const last = found.length > size ? found[size - 1] : undefined;
  const page = found.slice(0, size).map(({ alert }) => alert);
  const { items, pagination } = pageOf(context, page, last && { after: [last.sequence, ""] });
  return { alerts: items, pagination };
}

function progressOf({ id, deliveries }: Alert): string {
  return `${id} ${deliveries.map(({ state, attempts, nextAttemptAt }) => `${state} ${attempts} ${nextAttemptAt}`)}`;
}

export async function sendTestAlert(deps: Deps, request: SendTestAlertRequest, context: RequestContext) {
  await chargeSend(deps, context);
  const id = await writeOnce(context, SendTestAlertRequestSchema, request, async (writer) => {
    const stored = await needWatchlist(writer, context.caller.id, request.watchlistId);
    const content = { id: randomId("al"), type: Alert_Type.TEST, title: "This is a test. Nothing has happened." };
    await writer.raise(stored.owner, [toAlert(deps, stored.watchlist, content, writer.nowMs)]);
    await sendNow(writer, stored, channelsOf(stored, request.channelId), content.id);
    return content.id;
  });
  return { alert: await needAlert(needHistory(deps.store).alerts, context, id) };
}

export async function resendAlert(deps: Deps, request: ResendAlertRequest, context: RequestContext) {
  await chargeSend(deps, context);
  const id = await writeOnce(context, ResendAlertRequestSchema, request, async (writer) => {
    const alert = await needAlert(writer, context, request.id);
    const stored = await needWatchlist(writer, context.caller.id, alert.watchlistId);
    const channels = channelsOf(stored, request.channelId);
    if (channels.length === 0) throw invalid("Its watchlist has no channel to send it to.");
    await sendNow(writer, stored, channels, alert.id);
    return alert.id;
  });
  return { alert: await needAlert(needHistory(deps.store).alerts, context, id) };
}

function channelsOf(stored: StoredWatchlist, channelId: string): StoredChannel[] {
  return channelId ? [needChannel(stored, channelId)] : stored.channels;
}

/** Each has a new id, or a receiver that drops repeats would ignore it. */
async function sendNow(
  writer: AlertWriter,
  { watchlist }: StoredWatchlist,
  channels: StoredChannel[],
  alertId: string,
): Promise<void> {
  for (const channel of channels) {
    const delivery = {
      id: randomId("msg"),
      watchlistId: watchlist.id,
      channel,
      isDigest: false,
      dueAtMs: writer.nowMs,
    };
    await writer.enqueue(delivery, [alertId]);
  }
}

async function needAlert(store: AlertReader, context: RequestContext, id: string): Promise<Alert> {
  const alert = await store.alert(context.caller.id, id);
  if (alert) return alert;
  throw new ApiError("not_found", `You have no alert ${quoted(id)}. alerts/list-alerts lists yours.`);
}

async function chargeSend({ store }: Deps, { caller }: RequestContext): Promise<void> {
  if ((await store.rateLimits.count(`alert-sends:${caller.id}`, SENDS_A_MINUTE)).allowed) return;
  throw new ApiError("rate_limited", `A key may send ${SENDS_A_MINUTE} tests and repeats a minute.`, MINUTE_MS);
}
