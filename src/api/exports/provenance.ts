import { type Source, Source_State as State } from "../../../gen/worldmon/core/v1/types_pb.js";
import { combineStates, type StateName } from "../../request/source-state.js";
import type { Cell } from "./columns.js";

const MAX_NOTE_LENGTH = 2000;

/** The sources of many pages as one list, so that trouble on any page shows to the end. */
export function mergeSources(earlier: readonly Source[], later: readonly Source[]): Source[] {
  const merged = new Map(earlier.map((source) => [source.provider, source]));
  for (const source of later) {
    const known = merged.get(source.provider);
    merged.set(source.provider, known ? mergeSource(known, source) : source);
  }
  return [...merged.values()];
}

function mergeSource(a: Source, b: Source): Source {
  const isKnown = a.note.includes(b.note) || a.note.length > MAX_NOTE_LENGTH;
  return {
    ...a,
    state: State[combineStates(nameOf(a.state), nameOf(b.state)) as keyof typeof State],
    fetchedAt:
      a.fetchedAt === undefined || (b.fetchedAt !== undefined && b.fetchedAt < a.fetchedAt) ? b.fetchedAt : a.fetchedAt,
    dataAt: a.dataAt === undefined || (b.dataAt !== undefined && b.dataAt > a.dataAt) ? b.dataAt : a.dataAt,
    note: isKnown ? a.note : `${a.note} ${b.note}`.trim(),
  };
}

const nameOf = (state: State): StateName => State[state] as StateName;

export function statesOf(sources: readonly Source[]): string {
  return sources.map(({ provider, state }) => `${provider}=${State[state]}`).join(", ");
}

/** For formats that have nowhere to say it but in each record. */
export function sourceCells(sources: readonly Source[]): Record<string, Cell> {
  const used = sources.filter(({ fetchedAt }) => fetchedAt !== undefined);
  const oldestMs = Math.min(...used.map(({ fetchedAt }) => Number(fetchedAt)));
  return {
    _sources: statesOf(sources),
    _fetched_at: used.length > 0 ? new Date(oldestMs).toISOString() : undefined,
    _attribution: used.map(({ attribution }) => attribution).join("; "),
    _note: sources.flatMap(({ provider, note }) => (note ? `${provider}: ${note}` : [])).join(" "),
  };
}
