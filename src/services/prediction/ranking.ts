import { sortedBy } from "../../base/order.js";
import { derivedFrom } from "../../feeds/derived.js";
import type { Listing } from "../../models/prediction-listing.js";

type Listings = readonly Listing[];

/**
 * Each market with one of the comma-separated tags (or any, for "") once, by volume and then id. Of two copies, the
 * earlier list's is kept.
 */
export const rankingOf = derivedFrom(([asked, ...lists]: [string, ...Listings[]]): Listings => {
  const tags = asked.split(",");
  const wanted = lists.flat().filter((listing) => !asked || tags.some((tag) => listing.tags.includes(tag)));
  const byId = new Map(wanted.reverse().map((listing) => [listing.market.id, listing]));
  return sortedBy([...byId.values()], ({ market }) => [-(market.volume ?? -1), market.id]);
});
