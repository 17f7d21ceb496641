import { api } from "../api.js";
import { el, fill } from "../dom.js";
import { button, field, section } from "../forms.js";
import type { Condition, Terms } from "./draft.js";
import { describeCondition } from "./wording.js";

const MOST_SUGGESTIONS = 20;
const TYPING_PAUSE_MS = 150;

/**
 * The thresholds of a draft. The server checks each series when the draft is previewed or saved.
 * `finish` adds one that was typed and not added, and is false if it is not whole.
 */
export function thresholdsSection(
  terms: Readonly<Terms>,
  save: (conditions: Condition[]) => void,
): { element: HTMLElement; finish(): boolean } {
  const list = el("ul", "rows");
  const suggestions = el("datalist", { id: "series-ids" });
  const series = el("input", { type: "text", required: true, pattern: ".*\\S.*", placeholder: "risk/SD" });
  const side = el("select", {}, new Option("rises above", "above"), new Option("falls below", "below"));
  const value = el("input", { type: "number", step: "any", required: true });

  function change(conditions: Condition[]): void {
    save(conditions);
    showList();
  }

  function showList(): void {
    const rows = terms.conditions.map((condition) => {
      const remove = button("✕", () => change(terms.conditions.filter((each) => each !== condition)), "plain");
      remove.ariaLabel = `Remove ${describeCondition(condition)}`;
      return el("li", "actions apart", describeCondition(condition), remove);
    });
    fill(list, ...rows);
  }

  let timer: number | undefined;
  async function suggest(): Promise<void> {
    const query = series.value.trim();
    // An id can be typed without suggestions.
    const reply = await api.history.listSeries({ query, page_size: MOST_SUGGESTIONS }).catch(() => undefined);
    if (reply && query === series.value.trim())
      fill(suggestions, ...reply.series.map(({ id, name }) => new Option(name, id)));
  }
  series.setAttribute("list", suggestions.id);
  series.onfocus = series.oninput = () => {
    clearTimeout(timer);
    timer = window.setTimeout(suggest, TYPING_PAUSE_MS);
  };

  const form = el(
    "form",
    "stack",
    el("p", "quiet", "A series is a number that the server records, such as a country's risk or a price."),
    field("Series", series),
    suggestions,
    el("div", "pair", field("Alert when it", side), field("Value", value)),
    el("div", "actions", el("button", { type: "submit" }, "Add threshold")),
  );
  const details = el("details", "addition", el("summary", {}, "Add a threshold"), form);
  form.onsubmit = (event) => {
    event.preventDefault();
    change([...terms.conditions, { series: series.value.trim(), [side.value]: value.valueAsNumber }]);
    form.reset();
    series.focus();
  };
  showList();
  const finish = (): boolean => {
    if (!details.open || !(series.value || value.value)) return true;
    form.requestSubmit();
    return !(series.value || value.value);
  };
  return { element: section("Thresholds", list, details), finish };
}
