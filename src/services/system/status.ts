import { ProviderStatus_State as State } from "../../../gen/worldmon/system/v1/system_pb.js";
import type { FeedRecord } from "../../feeds/health.js";
import { combineStates, type StateName } from "../../request/source-state.js";

export interface Verdict {
  state: State;
  note: string;
}

export function feedVerdict({ good, failing, outdated = [] }: FeedRecord, nowMs: number): Verdict {
  const note = sentences([...failing.map(({ cause }) => cause), ...outdated.map((old) => old.note), good?.partial]);
  const isFresh = good !== undefined && nowMs < good.freshUntilMs;
  if (failing.length > 0) {
    if (isFresh) return { state: State.PARTIAL, note };
    return { state: good && nowMs < good.keptUntilMs ? State.STALE : State.UNAVAILABLE, note };
  }
  if (!good) return { state: State.IDLE, note };
  if (outdated.length > 0) return { state: State.FROZEN, note };
  if (!isFresh) return { state: State.IDLE, note: "" };
  return { state: good.partial ? State.PARTIAL : State.FRESH, note };
}

/** Feeds that nobody uses, or that only a key would add, do not count against those that work. */
export function providerVerdict(feeds: readonly Verdict[]): Verdict {
  if (feeds.length === 0)
    return { state: State.IDLE, note: "its data is installed with the server, and never fetched." };
  const state = feeds.map((feed) => State[feed.state] as StateName).reduce(combineStates);
  return { state: State[state as keyof typeof State], note: sentences(feeds.map((feed) => feed.note)) };
}

export function sentences(texts: readonly (string | undefined)[]): string {
  const ended = texts.flatMap((text) => (text ? text.replace(/\.?$/, ".") : []));
  return [...new Set(ended)].join(" ");
}
