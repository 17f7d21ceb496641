import type { AnyFeed } from "../feeds/feed.js";
import type { AnyStream } from "../feeds/stream.js";
import type { Sample } from "../sandbox/sample.js";
import type { Provider } from "../upstream/provider.js";
import * as listed from "./index.js";
import type { ProviderModule } from "./module.js";

const modules: readonly ProviderModule[] = Object.values(listed);

/** The doctor, the docs and the fault suite work from these lists. */
export const allProviders: readonly Provider[] = modules.map(({ provider }) => provider);
export const allFeeds: readonly AnyFeed[] = modules.flatMap(({ feeds }) => feeds);
export const allStreams: readonly AnyStream[] = modules.flatMap(({ stream }) => stream ?? []);

export async function loadSamples(): Promise<Sample[]> {
  const loaded = await Promise.all(modules.flatMap(({ sample }) => sample?.() ?? []));
  return loaded.map(({ sample }) => sample);
}
