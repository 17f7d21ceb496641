import { grouped } from "./numbers.js";

/** Such as "a, b and c". */
export function listed(items: readonly string[], joint: "and" | "or" = "and"): string {
  return new Intl.ListFormat("en-GB", { type: joint === "and" ? "conjunction" : "disjunction" }).format(items);
}

/** Such as "1 event" and "1,200 events". */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${grouped(count)} ${count === 1 ? one : many}`;
}
