import { invalid } from "../../base/errors.js";
import type { StoredWatchlist } from "../../store/alerts.js";

/** What one key may have, over all of its watchlists. The proto limits the lists of a single one. */
export const KEY_LIMITS = { watchlists: 100, sites: 50_000, vertices: 500_000, channels: 200 } as const;

/** Of one watchlist, as in the proto. */
export const MAX_SITES = 20_000;
/** In base64 it still fits the largest body. */
export const MAX_FILE_BYTES = 10 * 2 ** 20;

export const tooManySites = `A watchlist may have ${MAX_SITES} sites, and this would make more. Split them over several.`;
export const tooManyVertices = `A key may have ${KEY_LIMITS.vertices} vertices, and these sites have more. Simplify their shapes.`;
export const tooLargeFile = `The file is over the limit of ${MAX_FILE_BYTES / 2 ** 20} MiB. Split it, or simplify its shapes.`;

/** What only shrinks is let through, so that a key that was given more than its limit can get back under it. */
export function refuseOverLimits(owned: readonly StoredWatchlist[], next: StoredWatchlist): void {
  const before = totalsOf(owned);
  const after = totalsOf([...owned.filter(({ watchlist }) => watchlist.id !== next.watchlist.id), next]);
  for (const name of Object.keys(KEY_LIMITS) as (keyof typeof KEY_LIMITS)[])
    if (after[name] > KEY_LIMITS[name] && after[name] > before[name])
      throw invalid(
        `A key may have ${KEY_LIMITS[name]} ${name}, and this would make ${after[name]}. Nothing was saved.`,
      );
}

function totalsOf(watchlists: readonly StoredWatchlist[]): Record<keyof typeof KEY_LIMITS, number> {
  const sum = (count: (stored: StoredWatchlist) => number): number =>
    watchlists.reduce((total, stored) => total + count(stored), 0);
  return {
    watchlists: watchlists.length,
    sites: sum(({ watchlist }) => watchlist.siteCount),
    vertices: sum(({ vertices }) => vertices),
    channels: sum(({ channels }) => channels.length),
  };
}
