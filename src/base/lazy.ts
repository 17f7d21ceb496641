import { createRequire } from "node:module";

/** Loads a package synchronously, so that its cost falls on first use instead of on start-up. */
export const loadPackage: <Exports>(name: string) => Exports = createRequire(import.meta.url);

/** Runs `build` on the first call and returns that result from then on. */
export function lazy<Value extends object>(build: () => Value): () => Value {
  let value: Value | undefined;
  return () => {
    value ??= build();
    return value;
  };
}

/** For a costly function that is called with runs of the same number. */
export function rememberingLast<Value>(compute: (key: number) => Value): (key: number) => Value {
  let last: { key: number; value: Value } | undefined;
  return (key) => {
    if (last?.key !== key) last = { key, value: compute(key) };
    return last.value;
  };
}
