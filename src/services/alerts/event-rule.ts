// Whether one change to an event is worth an alert. Matching and previews both decide it here.

import { Alert_Type } from "../../../gen/worldmon/alerts/v1/alert_pb.js";
import type { Watchlist } from "../../../gen/worldmon/alerts/v1/watchlist_pb.js";
import { type Event, type Event_Severity, Event_Status } from "../../../gen/worldmon/events/v1/event_pb.js";
import { severityOrMinor } from "../../datasets/events/selection.js";
import type { Reached, SiteIndex } from "../../datasets/watchlists/site-index.js";
import type { Change, Placed } from "./changes.js";
import type { AlertContent } from "./raise.js";

/** What a watchlist remembers of an event. Stored as JSON, so fields may only be added. */
export interface EventState {
  /** The highest so far. 0 after a retraction. */
  severity: Event_Severity;
  /** The keys of the sites that it has reached. */
  sites: string[];
  /** How many alerts it has raised. */
  alerts: number;
}

export interface Watch {
  watchlist: Watchlist;
  sites: SiteIndex;
}

interface Verdict {
  state: EventState;
  alert?: AlertContent;
}

/** With neither sites nor kinds, a watchlist is for its conditions alone. */
export function watchesEvents({ siteCount, kinds }: Watchlist): boolean {
  return siteCount > 0 || kinds.length > 0;
}

/** The sites that a revision reaches, or undefined when it does not match. */
export function matchOf({ watchlist, sites }: Watch, placed: Placed): Reached[] | undefined {
  const { kinds, minSeverity, minConfidence, siteCount } = watchlist;
  const { event } = placed;
  if (event.status === Event_Status.RETRACTED || (kinds.length > 0 && !kinds.includes(event.kind))) return undefined;
  if (severityOrMinor(event) < minSeverity || event.confidence < minConfidence) return undefined;
  if (siteCount === 0) return kinds.length > 0 ? [] : undefined;
  const reached = sites.reachedBy(event, placed.bounds());
  return reached.length > 0 ? reached : undefined;
}

export function judgeRetraction({ sites }: Watch, change: Change, state: EventState | undefined): Verdict | undefined {
  if (!state?.alerts || !state.severity) return undefined;
  const { event, duplicateOf } = change;
  const title = `Retracted${duplicateOf ? ` as a duplicate of ${duplicateOf}` : ""}: ${event.title}`;
  const matches = toMatches(sites.reachedBy(event, change.bounds()), () => false);
  return {
    state: { severity: 0, sites: [], alerts: state.alerts + 1 },
    alert: { type: Alert_Type.EVENT_RETRACTED, title, event: withoutShape(event), sites: matches },
  };
}

/**
 * The revision before counts as known even if it raised nothing, because it may be older than the watchlist or than
 * one of its sites. `isNews` is asked only of an event that has raised no alert.
 */
export async function judgeMatch(
  watch: Watch,
  { event, previous }: Change,
  reached: readonly Reached[],
  { state, isNews }: { state: EventState | undefined; isNews(): Promise<boolean> },
): Promise<Verdict> {
  const reachedBefore = previous && matchOf(watch, previous);
  const knownSeverity = Math.max(state?.severity ?? 0, previous && reachedBefore ? severityOrMinor(previous.event) : 0);
  const knownSites = new Set([...(state?.sites ?? []), ...(reachedBefore ?? []).map(({ site }) => site.key)]);
  const isNew = ({ site }: Reached): boolean => !knownSites.has(site.key);
  const alerts = state?.alerts ?? 0;
  const next = {
    severity: Math.max(knownSeverity, severityOrMinor(event)),
    sites: [...knownSites, ...reached.filter(isNew).map(({ site }) => site.key)],
    alerts,
  };
  const isWorse = severityOrMinor(event) > knownSeverity;
  if (!(isWorse || reached.some(isNew)) || (alerts === 0 && !(await isNews()))) return { state: next };
  const [type, prefix] = !knownSeverity
    ? [Alert_Type.EVENT_MATCHED, ""]
    : isWorse
      ? [Alert_Type.EVENT_ESCALATED, "More severe: "]
      : [Alert_Type.EVENT_SPREAD, "Reaches a further site: "];
  return {
    state: { ...next, alerts: alerts + 1 },
    alert: { type, title: prefix + event.title, event: withoutShape(event), sites: toMatches(reached, isNew) },
  };
}

function withoutShape(event: Event): Event {
  return { ...event, geometry: "" };
}

/** Distances are given to the metre. */
function toMatches(reached: readonly Reached[], isNew: (reached: Reached) => boolean) {
  return reached.map((one) => ({
    name: one.site.name,
    distanceKm: Math.round(one.distanceKm * 1000) / 1000,
    isNew: isNew(one),
  }));
}
