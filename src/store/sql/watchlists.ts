// The rows of watchlists, their sites and their channels.

import { fromBinary, fromJson, type JsonValue, toBinary, toJson } from "@bufbuild/protobuf";
import { Delivery_State } from "../../../gen/worldmon/alerts/v1/alert_pb.js";
import { SiteSchema, WatchlistSchema } from "../../../gen/worldmon/alerts/v1/watchlist_pb.js";
import { groupBy } from "../../base/maps.js";
import type { StoredChannel, StoredSite, StoredWatchlist } from "../alerts.js";
import { checked, compress, decompress, withChecksum } from "./checksum.js";
import { insertRows, queryIn, type Sql } from "./database.js";

interface WatchlistRow {
  id: string;
  owner: string;
  after_sequence: number;
  vertices: number;
  sites_hash: string;
  bytes: Uint8Array;
}

export interface ChannelRow {
  id: string;
  watchlist_id: string;
  bytes: Uint8Array;
}

export function decodeChannel({ id, bytes }: ChannelRow): StoredChannel {
  return JSON.parse(Buffer.from(checked(bytes, `Channel ${id}`)).toString()) as StoredChannel;
}

export async function selectWatchlists(sql: Sql, where: string, ...values: string[]): Promise<StoredWatchlist[]> {
  const rows = await sql.query<WatchlistRow>(`SELECT * FROM watchlists ${where} ORDER BY created_at, id`, values);
  const ids = rows.map(({ id }) => id);
  const channelRows = await queryIn<ChannelRow>(
    sql,
    ["SELECT * FROM channels", "watchlist_id", "ORDER BY ordinal"],
    ids,
  );
  const channels = groupBy(channelRows, ({ watchlist_id }) => watchlist_id);
  return rows.map((row) => ({
    owner: row.owner,
    watchlist: fromBinary(WatchlistSchema, checked(row.bytes, `Watchlist ${row.id}`)),
    channels: (channels.get(row.id) ?? []).map(decodeChannel),
    afterSequence: row.after_sequence,
    vertices: row.vertices,
    sitesHash: row.sites_hash,
  }));
}

export async function selectSites(sql: Sql, id: string): Promise<StoredSite[]> {
  const [row] = await sql.query<{ bytes: Uint8Array }>("SELECT bytes FROM watchlist_sites WHERE watchlist_id = $1", [
    id,
  ]);
  if (!row) return [];
  const text = decompress(row.bytes, `The list of sites of watchlist ${id}`).toString();
  const sites = JSON.parse(text) as { site: JsonValue; placeId?: string }[];
  return sites.map(({ site, placeId }) => ({
    site: fromJson(SiteSchema, site, { ignoreUnknownFields: true }),
    placeId,
  }));
}

export async function saveWatchlist(sql: Sql, stored: StoredWatchlist, sites?: readonly StoredSite[]): Promise<void> {
  const { id, createdAt, version } = stored.watchlist;
  await sql.query("DELETE FROM watchlists WHERE id = $1", [id]);
  await insertRows(sql, "watchlists", [
    {
      id,
      owner: stored.owner,
      created_at: Number(createdAt),
      version,
      after_sequence: stored.afterSequence,
      vertices: stored.vertices,
      sites_hash: stored.sitesHash,
      bytes: withChecksum(toBinary(WatchlistSchema, { ...stored.watchlist, sites: [], channels: [] })),
    },
  ]);
  await saveChannels(sql, id, stored.channels);
  if (!sites) return;
  const text = JSON.stringify(sites.map(({ site, placeId }) => ({ site: toJson(SiteSchema, site), placeId })));
  await sql.query(
    "INSERT INTO watchlist_sites VALUES ($1, $2) ON CONFLICT (watchlist_id) DO UPDATE SET bytes = excluded.bytes",
    [id, compress(Buffer.from(text))],
  );
}

async function saveChannels(sql: Sql, watchlistId: string, channels: readonly StoredChannel[]): Promise<void> {
  await sql.query("DELETE FROM channels WHERE watchlist_id = $1", [watchlistId]);
  const rows = channels.map((channel, ordinal) => ({
    id: channel.id,
    watchlist_id: watchlistId,
    ordinal,
    bytes: withChecksum(Buffer.from(JSON.stringify(channel))),
  }));
  await insertRows(sql, "channels", rows);
  await sql.query(
    `UPDATE deliveries SET state = ${Delivery_State.CANCELLED}, due_at = NULL
     WHERE watchlist_id = $1 AND due_at IS NOT NULL AND channel_id NOT IN (SELECT id FROM channels WHERE watchlist_id = $1)`,
    [watchlistId],
  );
}

export async function removeWatchlist(sql: Sql, id: string): Promise<void> {
  await sql.query("DELETE FROM delivery_alerts WHERE alert_id IN (SELECT id FROM alerts WHERE watchlist_id = $1)", [
    id,
  ]);
  for (const table of ["deliveries", "alerts", "alert_states", "channels", "watchlist_sites"])
    await sql.query(`DELETE FROM ${table} WHERE watchlist_id = $1`, [id]);
  await sql.query("DELETE FROM watchlists WHERE id = $1", [id]);
}
