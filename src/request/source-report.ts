import { type Source, Source_State as State } from "../../gen/worldmon/core/v1/types_pb.js";
import { ApiError, invalid } from "../base/errors.js";
import type { Failure } from "../upstream/failure.js";
import type { Provider } from "../upstream/provider.js";
import { combineStates, type StateName } from "./source-state.js";

/** One thing that a reply drew on, or tried to. With both a time and a failure, it is a stale copy. */
export interface Contribution {
  fetchedAtMs?: number | undefined;
  /** The data ships with the server, so it was served although it has no fetch time. */
  bundled?: boolean;
  dataAtMs?: number | undefined;
  /** How old the content is, when the provider answers but has stopped updating it. */
  outdated?: string | undefined;
  failure?: Failure | undefined;
  /** Which part of the provider's data failed. */
  label?: string | undefined;
  /** What is missing from data that did arrive. */
  partial?: string | undefined;
  note?: string | undefined;
  /** A record that is not in the data may be among these. */
  hasUnreadableRecords?: boolean;
}

const MAX_LABELS = 12;

/** Collects what each provider gave to one reply, and turns that into `sources`. */
export class SourceReport {
  readonly #byProvider = new Map<Provider, Contribution[]>();
  readonly #all: Contribution[] = [];
  #restored: readonly Source[] | undefined;
  #abridged: Source[] | undefined;

  add(provider: Provider, contribution: Contribution): void {
    this.#all.push(contribution);
    const known = this.#byProvider.get(provider);
    if (known) known.push(contribution);
    else this.#byProvider.set(provider, [contribution]);
  }

  /** Starts from the sources of a recorded answer. `outdated` says how old that answer is, and makes its data STALE. */
  restore(sources: readonly Source[], outdated?: string): void {
    this.#restored = sources.map((source) =>
      outdated && source.fetchedAt !== undefined ? amended(source, [{ outdated, bundled: true }]) : source,
    );
  }

  /** For a reply of bounded size, which gives these in place of the whole sources. Its health is unchanged. */
  abridge(sources: Source[]): void {
    this.#abridged = sources;
  }

  /** Takes over an attempt's entries. Of an attempt whose answer was not used, only what went wrong is kept. */
  merge(attempt: SourceReport, used: boolean): void {
    for (const [provider, contributions] of attempt.#byProvider) {
      for (const contribution of contributions) {
        const { failure, label, outdated, partial } = contribution;
        if (used) this.add(provider, contribution);
        else if (failure || outdated || partial) this.add(provider, { failure, label, outdated, partial });
      }
    }
  }

  entries(): [Provider, readonly Contribution[]][] {
    return [...this.#byProvider];
  }

  /** True when data is old or missing. A provider that merely has no key does not count. */
  get degraded(): boolean {
    return this.#all.some(
      ({ failure, outdated, partial }) => outdated || partial || (failure && failure.kind !== "not_configured"),
    );
  }

  /** True when the provider's latest answer failed. One that merely has no key does not count. */
  hasFailed(provider: Provider): boolean {
    return this.#byProvider.get(provider)?.some(({ failure }) => failure && failure.kind !== "not_configured") ?? false;
  }

  /** True when the provider's first answer has not come yet. */
  isLoading(provider: Provider): boolean {
    const contributions = this.#byProvider.get(provider) ?? [];
    return contributions.some((one) => one.failure?.kind === "warming_up" && !isServed(one));
  }

  /** True when providers were asked and none gave anything. */
  get empty(): boolean {
    return this.#all.some(({ failure }) => failure) && !this.#all.some(isServed);
  }

  /** True when data is old or missing because the caller's share of a budget is used up. */
  get isShareSpent(): boolean {
    return this.#all.some(({ failure }) => failure?.details.isShare);
  }

  /** The 429 for a caller whose share is used up. It has the time until the first such share has room. */
  toShareRefusal(): ApiError {
    const waitsMs = this.#all.flatMap(
      ({ failure }) => (failure?.details.isShare && failure.details.retryAfterMs) || [],
    );
    return new ApiError("rate_limited", this.toUnavailableError().message, Math.min(...waitsMs));
  }

  /** In `order`, where that is given, as the order in which providers answered differs from one call to the next. */
  sources(sandbox: boolean, order: readonly Provider[] = []): Source[] {
    if (this.#abridged) return this.#abridged;
    if (this.#restored) {
      const added = new Map([...this.#byProvider].map(([{ id }, contributions]) => [id, contributions]));
      return this.#restored.map((source) => amended(source, added.get(source.provider) ?? []));
    }
    const entries = [...this.#byProvider].sort(([a], [b]) => order.indexOf(a) - order.indexOf(b));
    return entries.map(([provider, contributions]) => {
      const fetchedAtMs = extreme(Math.min, contributions, "fetchedAtMs");
      const dataAtMs = extreme(Math.max, contributions, "dataAtMs");
      return {
        $typeName: "worldmon.core.v1.Source",
        provider: provider.id,
        state: sandbox && contributions.some(isServed) ? State.SAMPLE : stateOf(contributions),
        fetchedAt: fetchedAtMs === undefined ? undefined : BigInt(Math.trunc(fetchedAtMs)),
        dataAt: dataAtMs === undefined ? undefined : BigInt(Math.trunc(dataAtMs)),
        attribution: provider.attribution,
        url: provider.url,
        note: noteOf(contributions),
      };
    });
  }

  /** The error for a reply that has nothing to serve. It names each provider and its cause. */
  toUnavailableError(): ApiError {
    const failed = [...this.#byProvider].filter(([, contributions]) => contributions.some(({ failure }) => failure));
    const message = failed.map(([provider, all]) => `${provider.id}: ${causesOf(all).join("; ")}.`).join(" ");
    const failures = this.#all.flatMap(({ failure }) => failure ?? []);
    if (failures.some(({ kind }) => kind === "bad_query")) return invalid(message);
    if (failures.every(({ kind }) => kind === "not_configured")) return new ApiError("not_configured", message);
    const waitsMs = failures.flatMap(({ details }) => details.retryAfterMs ?? []);
    const retryAfterMs = waitsMs.length > 0 ? Math.min(...waitsMs) : undefined;
    if (failures.some(({ kind }) => kind === "warming_up")) return new ApiError("warming_up", message, retryAfterMs);
    if (failures.every(({ kind, details }) => details.inStore || kind === "not_configured"))
      return new ApiError("store_unavailable", message, retryAfterMs);
    const offline = failures.some(({ kind, details }) => kind === "unreachable" && !details.status);
    const hint = offline ? " To work offline with sample data, start the server with --sandbox." : "";
    return new ApiError("upstream_unavailable", message + hint, retryAfterMs);
  }
}

function amended(source: Source, contributions: Contribution[]): Source {
  const states = contributions.flatMap((contribution) => stateOfOne(contribution) ?? []);
  const state = states.reduce<SourceState>(combineStates, State[source.state] as SourceState);
  const note = [source.note, noteOf(contributions)].filter(Boolean).join(" ");
  return { ...source, state: source.state === State.SAMPLE ? source.state : State[state], note };
}

function isServed({ fetchedAtMs, bundled = false }: Contribution): boolean {
  return fetchedAtMs !== undefined || bundled;
}

function extreme(
  pick: (a: number, b: number) => number,
  all: Contribution[],
  field: "fetchedAtMs" | "dataAtMs",
): number | undefined {
  let result: number | undefined;
  for (const { [field]: value } of all) if (value !== undefined) result = pick(result ?? value, value);
  return result;
}

type SourceState = Exclude<StateName, "IDLE" | "FROZEN">;

function stateOf(contributions: Contribution[]): State {
  let state: SourceState | undefined;
  for (const contribution of contributions) {
    const own = stateOfOne(contribution);
    if (own) state = combineStates(state ?? own, own);
  }
  return State[state ?? "FRESH"];
}

/** Undefined for a contribution that is only a note. */
function stateOfOne(contribution: Contribution): SourceState | undefined {
  const { failure, outdated, partial } = contribution;
  if (isServed(contribution)) return failure || outdated ? "STALE" : partial ? "PARTIAL" : "FRESH";
  if (outdated || partial) return "UNAVAILABLE";
  return failure && (failure.kind === "not_configured" ? "NOT_CONFIGURED" : "UNAVAILABLE");
}

/** Each cause once, after the labels of the parts that it affected. */
function causesOf(contributions: Contribution[]): string[] {
  const labelsByCause = new Map<string, Set<string>>();
  for (const { failure, label } of contributions) {
    if (!failure) continue;
    const labels = labelsByCause.get(failure.message) ?? new Set();
    labelsByCause.set(failure.message, label ? labels.add(label) : labels);
  }
  return [...labelsByCause].map(([cause, labels]) => {
    const more = labels.size > MAX_LABELS ? ` and ${labels.size - MAX_LABELS} more` : "";
    return labels.size === 0 ? cause : `${[...labels].slice(0, MAX_LABELS).join(", ")}${more}: ${cause}`;
  });
}

function noteOf(contributions: Contribution[]): string {
  if (!contributions.some(({ failure, outdated, partial, note }) => failure || outdated || partial || note)) return "";
  const remarks = contributions.flatMap(({ outdated, partial, note }) =>
    [outdated, partial, note].filter((text): text is string => !!text),
  );
  return [...new Set([...causesOf(contributions), ...remarks])]
    .map((text) => (text.endsWith(".") ? text : `${text}.`))
    .join(" ");
}
