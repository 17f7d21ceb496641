import { deepFreeze } from "./snapshot.js";

const NO_OWNER = {};

/**
 * For work that depends only on feeds' values, which are frozen: it is done again only when one of them has been
 * replaced. One result is kept for each first object among the values, for as long as that lives. The result is frozen
 * too, so that the encoder keeps the bytes of its records.
 */
export function derivedFrom<Values extends readonly unknown[], Result>(
  derive: (values: Values) => Result,
): (values: Values) => Result {
  const kept = new WeakMap<object, { values: Values; result: Result }>();
  return (values) => {
    const owner = values.find((value): value is object => typeof value === "object" && value !== null) ?? NO_OWNER;
    const last = kept.get(owner);
    if (last?.values.length === values.length && last.values.every((value, index) => value === values[index]))
      return last.result;
    const result = derive(values);
    // Node writes its own marks on promises.
    kept.set(owner, { values, result: result instanceof Promise ? result : deepFreeze(result) });
    return result;
  };
}
