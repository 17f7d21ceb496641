import type { alerts } from "../../../client/src/index.js";
import { api } from "../api.js";
import { type Child, el, fill } from "../dom.js";
import { actionButton, button, counted, field, hasCode, outcomeArea, section } from "../forms.js";
import { ALL_KINDS, KINDS } from "../kinds.js";
import { type Confidence, changesOf, type Draft, type Kind, type Severity, type Terms } from "./draft.js";
import { previewSection } from "./preview.js";
import { sitesSection } from "./sites.js";
import { thresholdsSection } from "./thresholds.js";
import { describeWatchlist } from "./wording.js";

type Saved = alerts.UpdateWatchlistResponse;

const SEVERITIES: Readonly<Record<Severity, string>> = {
  MINOR: "Any",
  MODERATE: "Moderate or worse",
  SEVERE: "Severe or worse",
  EXTREME: "Extreme",
};
const CONFIDENCES: Readonly<Record<Confidence, string>> = {
  LOW: "Any, even doubtful",
  MEDIUM: "Medium or high",
  HIGH: "High only",
};

/** `leave` gets the reply to a save, or nothing when the draft is given up. */
export function editor(draft: Draft, closed: AbortSignal, leave: (saved?: Saved) => void): Child[] {
  const { terms } = draft;
  const preview = previewSection(draft, closed);
  const change = (changes: Partial<Terms>): void => {
    Object.assign(terms, changes);
    preview.clear();
  };
  const name = el("input", { type: "text", value: terms.name, required: true, pattern: ".*\\S.*" });
  name.oninput = () => Object.assign(terms, { name: name.value.trim() });
  const severity = choice(SEVERITIES, terms.min_severity, (min_severity) => change({ min_severity }));
  const confidence = choice(CONFIDENCES, terms.min_confidence, (min_confidence) => change({ min_confidence }));
  const thresholds = thresholdsSection(terms, (conditions) => change({ conditions }));

  const outcome = outcomeArea();
  const saveOver = async (version = draft.saved?.version ?? 0): Promise<void> => {
    if (!name.reportValidity() || !thresholds.finish()) return;
    try {
      leave(await save(draft, version));
    } catch (error) {
      if (!draft.saved || !hasCode(error, "version_conflict")) throw error;
      const { watchlist } = await api.alerts.getWatchlist({ id: draft.saved.id });
      if (watchlist) showConflict(watchlist);
    }
  };
  const showConflict = (latest: alerts.Watchlist): void => {
    const mine = Object.keys(changesOf(draft)).map((part) =>
      part.replace("min_", "").replace("conditions", "thresholds"),
    );
    const notice = el(
      "div",
      { className: "caution stack", role: "alert" },
      el("strong", {}, "Not saved: this watchlist was changed after you began editing it."),
      el("p", {}, `It is now “${latest.name}”: ${describeWatchlist(latest)}.`),
      el(
        "p",
        {},
        `Saving anyway replaces its ${new Intl.ListFormat("en").format(mine)} with yours, and keeps the rest.`,
      ),
      el(
        "div",
        "actions",
        actionButton("Save anyway", outcome, () => saveOver(latest.version)),
        button("Discard my changes", () => leave()),
      ),
    );
    fill(outcome, notice);
    notice.scrollIntoView({ block: "nearest" });
  };

  return [
    field("Name", name),
    sitesSection(terms, (sites) => change({ sites }), closed),
    section(
      "Events",
      kindChoices(terms.kinds, (kinds) => change({ kinds })),
      el("div", "pair", field("Severity", severity), field("Confidence", confidence)),
    ),
    thresholds.element,
    preview.element,
    outcome,
    el(
      "div",
      "actions pinned",
      actionButton("Save", outcome, () => saveOver(), "primary"),
      button("Cancel", () => leave()),
    ),
  ];
}

async function save(draft: Draft, version: number): Promise<Saved | undefined> {
  if (!draft.saved) return api.alerts.createWatchlist(draft.terms);
  const changes = changesOf(draft);
  if (Object.keys(changes).length === 0) return undefined;
  const clear = (["kinds", "sites", "conditions"] as const).filter((part) => changes[part]?.length === 0);
  return api.alerts.updateWatchlist({ id: draft.saved.id, version, ...changes, clear });
}

function choice<Value extends string>(
  labels: Readonly<Record<Value, string>>,
  chosen: Value,
  change: (value: Value) => void,
): HTMLElement {
  const select = el("select", {}, ...Object.entries<string>(labels).map(([value, text]) => new Option(text, value)));
  select.value = chosen;
  select.onchange = () => change(select.value as Value);
  return select;
}

function kindChoices(chosen: readonly Kind[], change: (kinds: Kind[]) => void): HTMLElement {
  const summary = el("summary");
  const summarise = ({ length }: readonly Kind[]): void =>
    fill(summary, length > 0 ? `${counted(length, "kind")} of event` : "Every kind of event");
  const onchange = (): void => {
    const kinds = ALL_KINDS.filter((_, index) => boxes[index]?.checked);
    summarise(kinds);
    change(kinds);
  };
  const boxes = ALL_KINDS.map((value) =>
    el("input", { type: "checkbox", value, checked: chosen.includes(value), onchange }),
  );
  summarise(chosen);
  return el(
    "details",
    "kind-choices",
    summary,
    el("p", "quiet", "Tick some to watch only those. With no sites, they are watched anywhere."),
    el("div", {}, ...boxes.map((box) => el("label", {}, box, KINDS[box.value as Kind].name))),
  );
}
