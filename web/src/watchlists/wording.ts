import type { alerts } from "../../../client/src/index.js";
import { amount, words } from "../format.js";
import { counted } from "../forms.js";
import { KINDS } from "../kinds.js";
import type { Condition, Kind, Site } from "./draft.js";

export function describeWatchlist(watchlist: alerts.Watchlist): string {
  const { site_count, kinds, min_severity, min_confidence, conditions } = watchlist;
  const watchesEvents = site_count > 0 || kinds.length > 0;
  const named =
    kinds.length > 3
      ? counted(kinds.length, "kind")
      : kinds.map((kind) => KINDS[kind as Kind].name.toLowerCase()).join(", ");
  const events = [
    site_count > 0 ? counted(site_count, "site") : "Anywhere",
    named || "every kind",
    min_severity === "MINOR" ? "any severity" : `${words(min_severity)} or worse`,
    min_confidence !== "MEDIUM" && `${min_confidence === "LOW" ? "any" : "high"} confidence`,
  ];
  return [...(watchesEvents ? events : []), conditions.length > 0 && counted(conditions.length, "threshold")]
    .filter(Boolean)
    .join(" · ");
}

export function describeCondition({ series, above, below }: Condition): string {
  return `${series} ${above === undefined ? `falls below ${below}` : `rises above ${above}`}`;
}

export function describeSite({ place, lat, lon, geometry, radius_km }: Site): string {
  const shape = geometry && (geometry.includes("Polygon") ? "Area" : geometry.includes("Line") ? "Lane" : "Point");
  const where = lat === undefined ? shape || (place ? "Place" : "Box") : `${amount(lat, "", 3)}, ${amount(lon, "", 3)}`;
  return radius_km ? `${where} · within ${amount(radius_km, "km", 1)}` : where;
}

export const CHANNEL_NAMES: Readonly<Record<string, string>> = { webhook: "Webhook", slack: "Slack", email: "Email" };

/** No reply has a Slack address, so the end of its id tells one from another. */
export function describeChannel({ type, url, to, id }: alerts.Channel): string {
  return `${CHANNEL_NAMES[type] ?? type} ${url || to || `…${id.slice(-4)}`}`;
}
