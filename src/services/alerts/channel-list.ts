// A watchlist's channels, between what its owner writes and what is stored.

import { randomBytes } from "node:crypto";
import { create } from "@bufbuild/protobuf";
import { type Channel, ChannelSchema } from "../../../gen/worldmon/alerts/v1/watchlist_pb.js";
import { ApiError, invalid, quoted } from "../../base/errors.js";
import type { Settings } from "../../base/settings.js";
import type { ChannelType, StoredChannel, StoredWatchlist } from "../../store/alerts.js";
import { whyAddressIsRefused } from "../../upstream/receivers/index.js";
import { randomId, sha256 } from "./ids.js";

export function newSecret(): string {
  return `whsec_${randomBytes(32).toString("base64")}`;
}

/** A channel that is named by its id, or given again with the same address, keeps its id and its secret. */
export function checkChannels(
  given: readonly Channel[],
  existing: readonly StoredChannel[],
  settings: Settings,
): StoredChannel[] {
  const channels = given.map((channel, index) => checkChannel(channel, `channels[${index}]`, existing, settings));
  for (const [index, { id, type, address }] of channels.entries()) {
    const first = channels.findIndex((other) => other.id === id || (other.type === type && other.address === address));
    if (first < index) throw invalid(`channels[${index}] is the same as channels[${first}].`);
  }
  return channels;
}

function checkChannel(
  given: Channel,
  path: string,
  existing: readonly StoredChannel[],
  settings: Settings,
): StoredChannel {
  const kept = given.id
    ? existing.find(({ id }) => id === given.id)
    : existing.find(({ type, address }) => type === given.type && address === (given.url || given.to));
  if (given.id && !kept) throw invalid(`${path}.id is not a channel of this watchlist. Leave it out to add one.`);
  const type = (given.type || kept?.type) as ChannelType | undefined;
  if (!type) throw invalid(`${path}.type is required: webhook, slack or email.`);
  if (kept && kept.type !== type) throw invalid(`${path}.type cannot change. Leave out its id to replace the channel.`);
  const [field, other] = type === "email" ? (["to", "url"] as const) : (["url", "to"] as const);
  if (given[other]) throw invalid(`${path} is of type ${type}, which takes ${field} and not ${other}.`);
  const address = given[field] || kept?.address;
  if (!address) throw invalid(`${path}.${field} is required.`);
  const refusal = address !== kept?.address && whyAddressIsRefused(type, address, settings);
  if (refusal) throw invalid(`${path}.${field} ${refusal}.`);
  const digest = given.digest ?? kept?.digest ?? type !== "webhook";
  if (kept) return { ...kept, address, digest };
  return { id: randomId("ch"), type, address, digest, secret: type === "webhook" ? newSecret() : undefined };
}

export function needChannel({ channels }: StoredWatchlist, id: string): StoredChannel {
  const channel = channels.find((candidate) => candidate.id === id);
  if (channel) return channel;
  throw new ApiError("not_found", `The watchlist has no channel ${quoted(id)}.`);
}

/** Hashes of the channels' secrets. A receipt keeps them, so that a repeated write shows those secrets and no later one. */
export function secretHashes(channels: readonly StoredChannel[]): string[] {
  return channels.flatMap(({ secret }) => (secret ? sha256(secret) : []));
}

export function toChannel(
  { id, type, address, digest, secret }: StoredChannel,
  shown: readonly string[] = [],
): Channel {
  return create(ChannelSchema, {
    id,
    type,
    url: type === "webhook" ? address : "",
    to: type === "email" ? address : "",
    digest,
    secret: secret && shown.includes(sha256(secret)) ? secret : "",
  });
}
