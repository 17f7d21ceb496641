// The controls above the timeline.
import { LONGEST_RANGE_MS, type Span } from "./address.js";
import { el, fill } from "./dom.js";
import { HOUR_MS, minute } from "./format.js";
import { changeView, isLive, spanOf, view, watchView } from "./view.js";

const PRESET_HOURS = { "6 h": 6, "24 h": 24, "3 days": 72, "7 days": 168, "30 days": 720 };
const MINUTE_MS = 60_000;

/** A moment that is past for the server too, whose clock may be behind. */
const justNow = (): number => (Math.floor(Date.now() / MINUTE_MS) - 1) * MINUTE_MS;

/** A range that reaches now goes on with the clock. What was known follows the range's end, if it was chosen. */
export function chooseSpan({ start, end }: Span): void {
  if (end < justNow()) {
    const range = { start: Math.max(0, start, end - LONGEST_RANGE_MS), end };
    return void changeView({ range, asOf: view().asOf === undefined ? undefined : end, selected: "" });
  }
  const hours = Math.max(1, Math.round(Math.min(end - start, LONGEST_RANGE_MS) / HOUR_MS));
  changeView({ range: { hours }, asOf: undefined, selected: "" });
}

export function presets(): HTMLElement {
  const labels = Object.entries(PRESET_HOURS).map(([label, hours]) => {
    const onchange = (): void => changeView({ range: { hours }, asOf: undefined, selected: "" });
    const input = el("input", { type: "radio", name: "range", autocomplete: "off", onchange });
    watchView(["range", "asOf"], (state) => {
      input.checked = isLive(state) && "hours" in state.range && state.range.hours === hours;
    });
    return el("label", {}, input, label);
  });
  return el("fieldset", { id: "range" }, el("legend", "unseen", "Time range, up to now"), ...labels);
}

export function knownThen(): HTMLElement {
  const input = el("input", { type: "checkbox", autocomplete: "off" });
  input.onchange = () => {
    const span = spanOf(view());
    changeView(input.checked ? { asOf: Math.min(span.end, justNow()) } : { range: span, asOf: undefined });
  };
  watchView(["asOf"], ({ asOf }) => {
    input.checked = asOf !== undefined;
  });
  const title = "Show only what this server knew at the end of the range";
  return el("label", { id: "known-then", title }, input, "As known then");
}

export function describe({ start, end }: Span): string {
  const [from, to] = [minute(start), minute(end)];
  return `${from} – ${to.slice(from.slice(0, 4) === to.slice(0, 4) ? 5 : 0)}`;
}

/** A button that names the range, and opens a form for any other. */
export function datesButton(): HTMLButtonElement {
  const time = (required: boolean): HTMLInputElement =>
    el("input", { type: "datetime-local", required, min: "1970-01-01T00:00" });
  const [from, to, known] = [time(true), time(true), time(false)];
  const problem = el("p", { className: "trouble", role: "alert" });
  const form = el(
    "form",
    { method: "dialog" },
    el("h2", {}, "Choose a range, in UTC"),
    el("label", "time", "From", from),
    el("label", "time", "To", to),
    el("label", "time", "As known at (optional)", known),
    problem,
    el("button", { type: "submit", className: "primary" }, "Show"),
    el("button", { type: "button", onclick: () => dialog.close() }, "Cancel"),
  );
  const dialog: HTMLDialogElement = el("dialog", { id: "dates-dialog", ariaLabel: "Choose a range" }, form);
  dialog.onkeydown = (event) => event.stopPropagation();
  form.onsubmit = (event) => {
    const range = { start: from.valueAsNumber, end: to.valueAsNumber };
    const asOf = known.value ? known.valueAsNumber : undefined;
    const refusal = refusalOf(range, asOf);
    fill(problem, refusal);
    if (refusal) event.preventDefault();
    else changeView({ range, asOf, selected: "" });
  };
  document.body.append(dialog);
  const onclick = (): void => {
    const { start, end } = spanOf(view());
    const { asOf } = view();
    [from.value, to.value, known.value] = [minute(start), minute(end), asOf === undefined ? "" : minute(asOf)];
    fill(problem);
    dialog.showModal();
  };
  return el("button", { type: "button", id: "dates", title: "Choose dates", onclick });
}

function refusalOf({ start, end }: Span, asOf: number | undefined): string | undefined {
  if (start >= end) return "From must be before To.";
  if (end - start > LONGEST_RANGE_MS) return "A range can be ten years at most.";
  return asOf !== undefined && asOf > Date.now() ? "As known at must be in the past." : undefined;
}
