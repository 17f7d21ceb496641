import { LRUCache } from "lru-cache";
import { ApiError, invalid, quoted } from "../../base/errors.js";
import type { RequestContext } from "../../request/context.js";
import { needHistory } from "../../request/history.js";
import type { AlertReader, StoredWatchlist } from "../../store/alerts.js";
import type { Area } from "../area.js";
import { SiteIndex } from "./site-index.js";

/** Sites and vertices together, which is room for the most that one key can have. */
const KEPT_POINTS = 600_000;

/** By the hash of their sites, so an entry is never out of date, and tells nothing of who has those sites. */
const indexes = new LRUCache<string, SiteIndex>({ maxSize: KEPT_POINTS, max: 1000 });

/** Another key's watchlist gives the same error as one that never was. */
export async function needWatchlist(store: AlertReader, owner: string, id: string): Promise<StoredWatchlist> {
  const stored = await store.watchlist(owner, id);
  if (stored) return stored;
  throw new ApiError("not_found", `You have no watchlist ${quoted(id)}. alerts/list-watchlists lists yours.`);
}

export async function siteIndexOf(store: AlertReader, stored: StoredWatchlist): Promise<SiteIndex> {
  const { watchlist, owner, sitesHash, vertices } = stored;
  const known = indexes.get(sitesHash);
  if (known) return known;
  const sites = await store.sitesOf(watchlist.id);
  // The sites may have been replaced since the watchlist was read.
  const isCurrent = (await store.watchlist(owner, watchlist.id))?.watchlist.version === watchlist.version;
  const index = await SiteIndex.of(sites);
  if (isCurrent) indexes.set(sitesHash, index, { size: 1 + index.size + vertices });
  return index;
}

/** The sites of the caller's watchlist, as the area of a question. */
export async function watchlistAreas(context: RequestContext, id: string): Promise<Area[]> {
  const { alerts } = needHistory(context.parts.store);
  const owner = context.caller.id;
  context.dependsOn(async () => (await alerts.watchlist(owner, id))?.sitesHash);
  const sites = await siteIndexOf(alerts, await needWatchlist(alerts, owner, id));
  if (sites.size === 0) throw invalid(`The watchlist ${quoted(id)} has no sites, so it is no area.`);
  return sites.areas();
}
