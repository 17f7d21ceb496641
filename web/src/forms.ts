import { WorldmonError } from "../../client/src/index.js";
import { type Child, el, fill } from "./dom.js";
import { amount } from "./format.js";
import { changeKey } from "./key.js";

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${amount(count)} ${count === 1 ? one : many}`;

export const capitalised = (text = ""): string => text.charAt(0).toUpperCase() + text.slice(1);

export function section(title: Child, ...children: Child[]): HTMLElement {
  return el("section", {}, el("h3", {}, title), ...children);
}

export function field(label: Child, control: HTMLElement): HTMLElement {
  return el("label", "field", el("span", {}, label), control);
}

export function button(label: string, onclick: () => unknown, className = ""): HTMLButtonElement {
  return el("button", { type: "button", className, onclick }, label);
}

/** Where the outcome of an action is said. */
export const outcomeArea = (): HTMLElement => el("div", { className: "outcome", ariaLive: "polite" });

/** Runs one action at a time, and says in `outcome` why it failed. The button keeps the focus, so is not disabled. */
export function actionButton(
  label: string,
  outcome: HTMLElement,
  act: () => unknown,
  className = "",
): HTMLButtonElement {
  const run = async (): Promise<void> => {
    if (element.ariaDisabled) return;
    element.ariaDisabled = "true";
    fill(outcome);
    try {
      await act();
    } catch (error) {
      fill(outcome, failure(error));
      outcome.scrollIntoView({ block: "nearest" });
    }
    element.ariaDisabled = null;
  };
  const element = button(label, run, className);
  return element;
}

export const hasCode = (error: unknown, ...codes: WorldmonError["code"][]): boolean =>
  error instanceof WorldmonError && codes.includes(error.code);

export function failure(error: unknown): HTMLElement {
  const message = error instanceof Error ? error.message : String(error);
  const isUnkeyed = hasCode(error, "unauthenticated");
  return el(
    "div",
    { className: "trouble stack", role: "alert" },
    el("p", {}, isUnkeyed ? "This needs a valid API key." : message),
    (isUnkeyed || hasCode(error, "insufficient_scope")) && el("div", "actions", button("Enter a key", changeKey)),
  );
}

export function warningList(warnings: readonly string[]): Child {
  return warnings.length > 0 && el("ul", "caution stack", ...warnings.map((warning) => el("li", {}, warning)));
}

/** A list that is built a page at a time, on request. */
export function longList<Item>(
  items: readonly Item[],
  pageSize: number,
  row: (item: Item) => HTMLElement,
): HTMLElement {
  const list = el("ul", "rows");
  const showPage = (): void => {
    const shown = list.children.length;
    list.append(...items.slice(shown, shown + Math.max(pageSize, shown)).map(row));
    fill(more, `Show more (${amount(items.length - list.children.length)} left)`);
    more.hidden = list.children.length === items.length;
  };
  const more = button("", showPage, "link");
  showPage();
  return el("div", {}, list, more);
}
