// Making, reading, changing and deleting watchlists.

import { create } from "@bufbuild/protobuf";
import {
  type CreateWatchlistRequest,
  CreateWatchlistRequestSchema,
  type DeleteWatchlistRequest,
  DeleteWatchlistRequestSchema,
  type RotateWebhookSecretRequest,
  RotateWebhookSecretRequestSchema,
  type UpdateWatchlistRequest,
  UpdateWatchlistRequestSchema,
} from "../../../gen/worldmon/alerts/v1/alerts_pb.js";
import { type Watchlist, WatchlistSchema } from "../../../gen/worldmon/alerts/v1/watchlist_pb.js";
import { Event_Confidence, Event_Severity } from "../../../gen/worldmon/events/v1/event_pb.js";
import { ApiError, invalid } from "../../base/errors.js";
import { HOUR_MS } from "../../base/time.js";
import { needWatchlist, siteIndexOf } from "../../datasets/watchlists/saved.js";
import type { RequestContext } from "../../request/context.js";
import type { Deps } from "../../request/domain.js";
import { needHistory } from "../../request/history.js";
import { pageSorted } from "../../request/pages.js";
import type { AlertWriter, StoredChannel, StoredWatchlist } from "../../store/alerts.js";
import { checkChannels, needChannel, newSecret, secretHashes, toChannel } from "./channel-list.js";
import { checkConditions, conditionSubject } from "./conditions.js";
import { kindSubject, watchedKinds } from "./coverage.js";
import { randomId } from "./ids.js";
import { refuseOverLimits } from "./limits.js";
import { type CheckedSites, checkSites } from "./sites.js";
import { savedWarnings } from "./warnings.js";
import { writeOnce } from "./write-once.js";

/** What a write leaves in its receipt. */
export interface Saved {
  id: string;
  /** The hashes of the secrets that it made. */
  shown: string[];
}

/** What is unset stays as it is. */
export interface Edit {
  fields?: Partial<Pick<Watchlist, "name" | "kinds" | "minSeverity" | "minConfidence" | "conditions">>;
  sites?: CheckedSites | undefined;
  channels?: StoredChannel[] | undefined;
}

export async function createWatchlist(deps: Deps, request: CreateWatchlistRequest, context: RequestContext) {
  const { name, kinds, minSeverity, minConfidence } = request;
  const fields = {
    name,
    kinds: [...new Set(kinds)],
    ...(minSeverity > 0 && { minSeverity }),
    ...(minConfidence > 0 && { minConfidence }),
    conditions: checkConditions(request.conditions),
  };
  const sites = await checkSites(request.sites);
  const saved = await writeOnce(context, CreateWatchlistRequestSchema, request, (writer) => {
    const channels = checkChannels(request.channels, [], deps.settings);
    return saveEdit(deps, writer, emptyWatchlist(writer, context), { fields, sites, channels });
  });
  return replyWith(deps, context, saved);
}

/** What a new watchlist is before its first edit. */
export function emptyWatchlist(writer: AlertWriter, context: RequestContext): StoredWatchlist {
  const defaults = { minSeverity: Event_Severity.MINOR, minConfidence: Event_Confidence.MEDIUM };
  return {
    owner: context.caller.id,
    watchlist: create(WatchlistSchema, { id: randomId("wl"), createdAt: BigInt(writer.nowMs), ...defaults }),
    channels: [],
    afterSequence: writer.lastSequence,
    vertices: 0,
    sitesHash: "",
  };
}

export async function updateWatchlist(deps: Deps, request: UpdateWatchlistRequest, context: RequestContext) {
  const { name, kinds, minSeverity, minConfidence, conditions, clear } = request;
  const isChanged = (field: string, isGiven: number): boolean => {
    if (isGiven && clear.includes(field)) throw invalid(`Give ${field} or clear it, not both.`);
    return isGiven > 0 || clear.includes(field);
  };
  const fields = {
    ...(name && { name }),
    ...(isChanged("kinds", kinds.length) && { kinds: [...new Set(kinds)] }),
    ...(minSeverity > 0 && { minSeverity }),
    ...(minConfidence > 0 && { minConfidence }),
    ...(isChanged("conditions", conditions.length) && { conditions: checkConditions(conditions) }),
  };
  const sites = isChanged("sites", request.sites.length) ? await checkSites(request.sites) : undefined;
  const saved = await writeOnce(context, UpdateWatchlistRequestSchema, request, async (writer) => {
    const stored = await needVersion(writer, context, request);
    const channels = isChanged("channels", request.channels.length)
      ? checkChannels(request.channels, stored.channels, deps.settings)
      : undefined;
    return saveEdit(deps, writer, stored, { fields, sites, channels });
  });
  return replyWith(deps, context, saved);
}

export function deleteWatchlist(request: DeleteWatchlistRequest, context: RequestContext) {
  return writeOnce(context, DeleteWatchlistRequestSchema, request, async (writer) => {
    await needVersion(writer, context, request);
    await writer.remove(request.id);
    return { id: request.id };
  });
}

export async function rotateWebhookSecret(deps: Deps, request: RotateWebhookSecretRequest, context: RequestContext) {
  const { watchlistId, channelId, overlapHours = 0 } = request;
  const owner = context.caller.id;
  const { id, shown } = await writeOnce(context, RotateWebhookSecretRequestSchema, request, async (writer) => {
    const stored = await needWatchlist(writer, owner, watchlistId);
    const named = channelId ? [needChannel(stored, channelId)] : stored.channels;
    const [webhook, another] = named.filter(({ type }) => type === "webhook");
    if (!webhook?.secret) throw invalid("Only a webhook has a secret, and none was named or found.");
    if (another) throw invalid("The watchlist has several webhooks. Name one with channel_id.");
    const untilMs = writer.nowMs + overlapHours * HOUR_MS;
    const previousSecret = overlapHours > 0 ? { secret: webhook.secret, untilMs } : undefined;
    const rotated = { ...webhook, secret: newSecret(), previousSecret };
    const channels = stored.channels.map((channel) => (channel === webhook ? rotated : channel));
    // No update can undo a rotation, so the version stays, and other editors are not turned away.
    await writer.save({ ...stored, channels });
    return { id: webhook.id, shown: secretHashes([rotated]) };
  });
  const stored = await needWatchlist(needHistory(deps.store).alerts, owner, watchlistId);
  return { channel: toChannel(needChannel(stored, id), shown) };
}

export async function getWatchlist(context: RequestContext, id: string, shown?: string[]): Promise<Watchlist> {
  const { alerts } = needHistory(context.parts.store);
  const owner = context.caller.id;
  context.dependsOn(async () => (await alerts.watchlist(owner, id))?.watchlist.version);
  // An update between the two reads leaves the older version, so a write that builds on this reply is refused.
  const stored = await needWatchlist(alerts, owner, id);
  return { ...toWatchlist(stored, shown), sites: (await alerts.sitesOf(id)).map(({ site }) => site) };
}

export async function listWatchlists(context: RequestContext) {
  const { alerts } = needHistory(context.parts.store);
  const read = async (): Promise<Watchlist[]> =>
    (await alerts.watchlistsOf(context.caller.id)).map((stored) => toWatchlist(stored));
  context.dependsOn(async () => (await read()).map(({ id, version }) => `${id} ${version}`).join());
  const { items, pagination } = pageSorted(context, await read(), ({ createdAt, id }) => [Number(createdAt), id]);
  return { watchlists: items, pagination };
}

/** The caller's watchlist. A `version` of 0 takes any. */
export async function needVersion(
  writer: AlertWriter,
  context: RequestContext,
  { id, version }: { id: string; version: number },
): Promise<StoredWatchlist> {
  const stored = await needWatchlist(writer, context.caller.id, id);
  const current = stored.watchlist.version;
  if (!version || version === current) return stored;
  const message = `The watchlist is at version ${current}, not ${version}. Nothing was changed. Read it again first.`;
  throw new ApiError("version_conflict", message);
}

/** Saves the next version, within the key's limits. */
export async function saveEdit(
  { ingestion }: Deps,
  writer: AlertWriter,
  stored: StoredWatchlist,
  { fields, sites, channels = stored.channels }: Edit,
): Promise<Saved> {
  const before = stored.watchlist;
  const watchlist = {
    ...before,
    ...fields,
    siteCount: sites?.sites.length ?? before.siteCount,
    version: before.version + 1,
    updatedAt: BigInt(writer.nowMs),
  };
  const next = { ...stored, watchlist, channels, ...(sites && { vertices: sites.vertices, sitesHash: sites.hash }) };
  refuseOverLimits(await writer.watchlistsOf(stored.owner), next);
  await writer.save(next, sites?.sites);
  const subjectsOf = (of: Watchlist): string[] => [
    ...of.conditions.map(conditionSubject),
    ...watchedKinds(of, ingestion.kinds).map(({ kind }) => kindSubject(kind)),
  ];
  const kept = subjectsOf(watchlist);
  await writer.removeStates(
    before.id,
    subjectsOf(before).filter((subject) => !kept.includes(subject)),
  );
  const known = secretHashes(stored.channels);
  return { id: before.id, shown: secretHashes(channels).filter((hash) => !known.includes(hash)) };
}

/** The watchlist as it now is, with the secrets that the write made, and what its owner should know. */
export async function replyWith(deps: Deps, context: RequestContext, { id, shown }: Saved) {
  const { alerts } = needHistory(deps.store);
  const watchlist = await getWatchlist(context, id, shown);
  const sites = await siteIndexOf(alerts, await needWatchlist(alerts, context.caller.id, id));
  return { watchlist, warnings: await savedWarnings(deps, watchlist, sites, context.nowMs) };
}

function toWatchlist({ watchlist, channels }: StoredWatchlist, shown?: string[]): Watchlist {
  return { ...watchlist, channels: channels.map((channel) => toChannel(channel, shown)) };
}
