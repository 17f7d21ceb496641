import { type App, createApp } from "../app.js";
import { ApiError, UsageError } from "../base/errors.js";
import type { Environment } from "../base/settings.js";
import { defaultTiming } from "../base/timing.js";

/** Opens the store that `serve` would, starts nothing in the background, and closes it after `work`. */
export async function withStore<Result>(
  flags: { "data-dir": string; sandbox: boolean },
  environment: Environment,
  work: (app: Pick<App, "store" | "clock" | "settings">) => Promise<Result>,
): Promise<Result> {
  let app: App | undefined;
  try {
    const timing = { ...defaultTiming, background: false };
    app = await createApp({ environment, sandbox: flags.sandbox, dataDir: flags["data-dir"], timing });
    return await work(app);
  } catch (error) {
    throw error instanceof ApiError ? new UsageError(error.message) : error;
  } finally {
    await app?.close();
  }
}
