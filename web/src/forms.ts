import { WorldmonError } from "../../client/src/index.js";
import { type Child, el, fill } from "./dom.js";
import { amount } from "./format.js";
import { changeKey } from "./key.js";
import { KINDS, type Kind } from "./kinds.js";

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

/** The API names fields and kinds as a program writes them. These are the page's words for them. */
function plainly(message: string): string {
  return message
    .replace(/^channels\[\d+\]\.(url|to)\b/, "The address")
    .replace(/^channels\[\d+\] is the same as channels\[\d+\]/, "It has that channel already")
    .replace(/^conditions\[(\d+)\]/, (_, index) => `Threshold ${Number(index) + 1}`)
    .replace(/(?<=same as )conditions\[(\d+)\]/, (_, index) => `threshold ${Number(index) + 1}`)
    .replace(
      /(?<=providers? of |provider gives |leaves out )[A-Z_]+/,
      (kind) => KINDS[kind as Kind]?.name.toLowerCase() ?? kind,
    );
}

export function messageOf(error: unknown): string {
  if (hasCode(error, "network", "bad_reply")) return "The server cannot be reached.";
  return plainly(error instanceof Error ? error.message : String(error));
}

export function failure(error: unknown): HTMLElement {
  const isUnkeyed = hasCode(error, "unauthenticated");
  return el(
    "div",
    { className: "trouble stack", role: "alert" },
    el("p", {}, isUnkeyed ? "This needs a valid API key." : messageOf(error)),
    (isUnkeyed || hasCode(error, "insufficient_scope")) && el("div", "actions", button("Enter a key", changeKey)),
  );
}

export function warningList(warnings: readonly string[]): Child {
  return warnings.length > 0 && el("ul", "caution stack", ...warnings.map((warning) => el("li", {}, plainly(warning))));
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
