import type { events } from "../../client/src/index.js";
import { type Child, el } from "./dom.js";
import { words } from "./format.js";
import { capitalised, counted } from "./forms.js";

/** Says which kinds an answer may be missing, with the causes on request. */
export function coverageNotes(coverage: readonly Pick<events.Coverage, "kind" | "complete" | "note">[]): Child {
  const kindsByNote = new Map<string, string[]>();
  const missing = coverage.filter(({ complete }) => !complete);
  for (const { kind, note } of missing) kindsByNote.set(note, [...(kindsByNote.get(note) ?? []), words(kind) ?? kind]);
  const rows = [...kindsByNote].map(([note, kinds]) =>
    el("li", {}, el("strong", {}, `${capitalised(kinds.join(", "))}. `), note),
  );
  return (
    missing.length > 0 &&
    el(
      "details",
      "caution",
      el("summary", {}, `Not fully covered: ${counted(missing.length, "kind")} of event`),
      el("ul", "stack", ...rows),
    )
  );
}
