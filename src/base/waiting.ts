/** Resolves when `work` settles or `ms` have passed, whichever is first. The work goes on either way. */
export function waitAtMost(work: Promise<unknown>, ms: number): Promise<void> {
  if (ms <= 0) return Promise.resolve();
  return new Promise((resolve) => {
    const timer = Number.isFinite(ms) ? setTimeout(resolve, ms) : undefined;
    const done = (): void => {
      clearTimeout(timer);
      resolve();
    };
    work.then(done, done);
  });
}

let turnEnding: Promise<void> | undefined;

/** Resolves once every request that has arrived by now has been read. */
export function endOfTurn(): Promise<void> {
  turnEnding ??= new Promise((resolve) =>
    setImmediate(() => {
      turnEnding = undefined;
      resolve();
    }),
  );
  return turnEnding;
}
