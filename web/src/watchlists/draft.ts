import type { alerts } from "../../../client/src/index.js";

type Update = alerts.UpdateWatchlistRequest;
export type Site = NonNullable<Update["sites"]>[number];
export type Kind = NonNullable<Update["kinds"]>[number];
export type Severity = NonNullable<Update["min_severity"]>;
export type Confidence = NonNullable<Update["min_confidence"]>;
export type Condition = NonNullable<Update["conditions"]>[number];

/** What the editor can change. */
export interface Terms {
  name: string;
  kinds: readonly Kind[];
  min_severity: Severity;
  min_confidence: Confidence;
  sites: readonly Site[];
  conditions: readonly Condition[];
}

export interface Draft {
  /** The watchlist as it was when editing began. Unset for a new one. */
  saved: alerts.Watchlist | undefined;
  terms: Terms;
}

export const NEW = "new";
const PARTS = ["name", "kinds", "min_severity", "min_confidence", "sites", "conditions"] as const;

// By watchlist id. A draft outlives its panel, which any click on the map may close.
const drafts = new Map<string, Draft>();

function termsOf(saved: alerts.Watchlist | undefined): Terms {
  if (!saved)
    return { name: "", kinds: [], min_severity: "MODERATE", min_confidence: "MEDIUM", sites: [], conditions: [] };
  return {
    name: saved.name,
    kinds: saved.kinds as Kind[],
    min_severity: saved.min_severity as Severity,
    min_confidence: saved.min_confidence as Confidence,
    sites: saved.sites,
    conditions: saved.conditions,
  };
}

/** The draft with unsaved changes, if there is one. */
export function unsavedDraft(id: string): Draft | undefined {
  const draft = drafts.get(id);
  return draft && Object.keys(changesOf(draft)).length > 0 ? draft : undefined;
}

export function startDraft(saved?: alerts.Watchlist): Draft {
  const draft = { saved, terms: termsOf(saved) };
  drafts.set(saved?.id ?? NEW, draft);
  return draft;
}

export function discardDraft(id: string): void {
  drafts.delete(id);
}

/** Only what was edited, so that saving over a later version keeps the rest of that version. */
export function changesOf({ saved, terms }: Draft): Partial<Terms> {
  const before = termsOf(saved);
  const changed = PARTS.filter((part) => JSON.stringify(terms[part]) !== JSON.stringify(before[part]));
  return Object.fromEntries(changed.map((part) => [part, terms[part]]));
}

addEventListener("beforeunload", (event) => {
  if ([...drafts.keys()].some(unsavedDraft)) event.preventDefault();
});
