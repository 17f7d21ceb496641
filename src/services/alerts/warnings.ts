// A watchlist that can never alert looks like one with nothing to report, so its owner is told when it is saved.

import type { Watchlist } from "../../../gen/worldmon/alerts/v1/watchlist_pb.js";
import { Event_Kind } from "../../../gen/worldmon/events/v1/event_pb.js";
import type { SiteIndex } from "../../datasets/watchlists/site-index.js";
import { ingest } from "../../ingest/settings.js";
import type { Deps } from "../../request/domain.js";
import { whySwitchedOff } from "../../upstream/provider.js";
import { describeThreshold, isMet, valueAt } from "./conditions.js";
import { coverageOfWatchlist, watchedKinds } from "./coverage.js";

export async function savedWarnings(
  deps: Deps,
  watchlist: Watchlist,
  sites: SiteIndex,
  nowMs: number,
): Promise<string[]> {
  const warnings = await eventWarnings(deps, watchlist, sites, nowMs);
  for (const condition of watchlist.conditions) {
    const point = await valueAt(deps, condition, nowMs);
    if (!point) warnings.push(`${condition.series} has no current value. It is watched from its next one.`);
    else if (isMet(condition, point.value))
      warnings.push(
        `${condition.series} is ${describeThreshold(condition)} already, at ${point.value}. It alerts when it next crosses.`,
      );
  }
  if (deps.settings.get(ingest) === "off") warnings.push(`${ingest.name} is off, so this server raises no alerts.`);
  if (watchlist.channels.length === 0) warnings.push("It has no channel, so its alerts are only listed.");
  return warnings;
}

export async function eventWarnings(
  deps: Deps,
  watchlist: Watchlist,
  sites: SiteIndex,
  nowMs: number,
): Promise<string[]> {
  const { kinds, siteCount, conditions } = watchlist;
  const warnings: string[] = [];
  if (siteCount === 0 && kinds.length > 0)
    warnings.push("It has no sites, so its kinds are watched anywhere in the world.");
  if (siteCount + kinds.length + conditions.length === 0)
    warnings.push("It has no sites, kinds or conditions, so it watches nothing.");
  const watched = watchedKinds(watchlist, deps.ingestion.kinds);
  for (const kind of kinds)
    if (!watched.some((known) => known.kind === kind)) warnings.push(`No provider gives ${Event_Kind[kind]}.`);
  const wanted = deps.settings.get(ingest);
  const period = { startMs: nowMs, endMs: nowMs };
  for (const definition of watched) {
    const name = Event_Kind[definition.kind];
    const [coverage] = await coverageOfWatchlist(deps, [definition.kind], sites, period);
    if (Array.isArray(wanted) && !wanted.includes(definition.kind)) warnings.push(`${ingest.name} leaves out ${name}.`);
    else if (definition.sources.every(({ provider }) => whySwitchedOff(provider, deps.settings)))
      warnings.push(`Every provider of ${name} is switched off.`);
    else if (!coverage?.seesArea) warnings.push(`The providers of ${name} do not see all that it watches.`);
  }
  return warnings;
}
