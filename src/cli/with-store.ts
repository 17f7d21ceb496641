import { type App, createApp } from "../app.js";
import { ApiError, UsageError } from "../base/errors.js";
import type { Environment } from "../base/settings.js";
import { defaultTiming } from "../base/timing.js";

/** Opens the store that `serve` would, starts nothing in the background, and closes it after `work`. */
export async function withStore<Result>(
  flags: { "data-dir": string; sandbox: boolean; isRestoring?: boolean },
  environment: Environment,
  work: (app: Pick<App, "store" | "clock" | "settings">) => Promise<Result>,
): Promise<Result> {
  let app: App | undefined;
  try {
    const timing = { ...defaultTiming, background: false };
    const { sandbox, isRestoring, "data-dir": dataDir } = flags;
    app = await createApp({ environment, sandbox, dataDir, timing, isRestoring });
    return await work(app);
  } catch (error) {
    throw error instanceof ApiError ? new UsageError(error.message) : error;
  } finally {
    await app?.close();
  }
}
