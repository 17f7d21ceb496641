import type { core, WorldmonError } from "../../client/src/index.js";
import { el, outsideLink } from "./dom.js";
import { ago, words } from "./format.js";
import type { Loaded, Polled } from "./poller.js";

export type Tone = "loading" | "fresh" | "empty" | "stale" | "partial" | "failed" | "off";

const TONE_OF_STATE: Readonly<Record<string, Tone>> = {
  FRESH: "fresh",
  SAMPLE: "fresh",
  STALE: "stale",
  FROZEN: "stale",
  PARTIAL: "partial",
  UNAVAILABLE: "failed",
};

export function badge(tone: Tone, label: string = tone): HTMLElement {
  return el("span", `badge ${tone}`, label);
}

export function stateBadge(state: string): HTMLElement {
  return badge(TONE_OF_STATE[state] ?? "off", words(state));
}

export function toneOf({ data, error }: Polled<Loaded>, isEmpty: boolean): Tone {
  if (!data) return !error || error.code === "warming_up" ? "loading" : "failed";
  const states = data.sources.map(({ state }) => state);
  if (error || states.includes("STALE")) return "stale";
  const isMissing = states.includes("PARTIAL") || states.includes("UNAVAILABLE");
  if (!isMissing) return isEmpty ? "empty" : "fresh";
  // With a source away, an empty list says nothing about the world.
  return isEmpty && data.sources.every(({ fetched_at }) => fetched_at === undefined) ? "failed" : "partial";
}

/** A refusal names its own cause in a sentence. A failure's message can list many, so it is kept for the details. */
export function sentenceOf({ code, status = 500, message }: WorldmonError): string {
  if (code === "network" || code === "bad_reply") return "The server cannot be reached.";
  if (code === "unauthenticated") return "This needs a valid API key. Enter one with Key, above.";
  if (code === "not_configured") return "The server needs a setting for this.";
  if (code === "upstream_unavailable") return "The provider is not answering, and will be asked again.";
  return status < 500 ? message : "The server could not answer, and will be asked again.";
}

export function problem(sentence: string, cause: string): HTMLElement {
  const details = cause !== sentence && el("details", {}, el("summary", {}, "Details"), el("p", {}, cause));
  return el("div", "trouble", el("p", { role: "alert" }, sentence), details);
}

/** What went wrong, or that the view is still loading. */
export function trouble({ data, error }: Polled<unknown>): HTMLElement | undefined {
  if (error && error.code !== "warming_up") return problem(sentenceOf(error), error.message);
  return data ? undefined : el("p", "quiet waiting", "Loading…");
}

export function sourceLines(sources: readonly core.Source[], withNotes = true): HTMLElement {
  return el(
    "ul",
    "sources",
    ...sources.map(({ provider, state, fetched_at, attribution, url, note }) =>
      el(
        "li",
        {},
        outsideLink(url, attribution) ?? provider,
        " ",
        stateBadge(state),
        fetched_at !== undefined && ` fetched ${ago(fetched_at)}`,
        withNotes && note !== "" && el("p", {}, note),
      ),
    ),
  );
}
