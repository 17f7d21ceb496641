import type { Settings } from "../../base/settings.js";
import { HOUR_MS } from "../../base/time.js";
import { whyOutdated } from "../../feeds/content-age.js";
import type { AnyFeed, Loaded } from "../../feeds/feed.js";
import { type LoadParts, loadFeed, whyNotConfigured } from "../../feeds/load.js";
import { whyImplausible } from "../../feeds/plausible.js";
import type { AnyStream } from "../../feeds/stream.js";
import { allFeeds, allStreams } from "../../providers/registry.js";
import { asFailure } from "../../upstream/failure.js";
import { type Provider, whySwitchedOff } from "../../upstream/provider.js";
import { type Checked, type Finding, type Skipped, skipped } from "./finding.js";

/** A provider with a smaller quota is checked only when named, to leave its calls to the server. */
const SMALL_QUOTA_CALLS = 50;

interface Plan {
  feeds: AnyFeed[];
  stream?: AnyStream;
  skips: Skipped[];
}

/** A provider's feeds that can be loaded, and why the rest will not be. */
export function planFor(provider: Provider, settings: Settings, isNamed: boolean): Plan {
  const own = allFeeds.filter((feed) => feed.provider === provider);
  const none = (cause: string): Plan => ({ feeds: [], skips: [skipped(provider.id, cause)] });
  const switchedOff = whySwitchedOff(provider, settings);
  if (switchedOff) return none(switchedOff);
  const stream = allStreams.find((candidate) => candidate.provider === provider);
  const streamCause = stream && whyNotConfigured(stream, settings);
  if (streamCause && own.length === 0) return none(streamCause);
  if (!stream && own.length === 0) return none("it has nothing to fetch, as its data ships with Worldmon");
  const feeds = own.filter((feed) => !whyNotConfigured(feed, settings));
  const scarce = provider.quotas?.(settings).find(({ calls, perMs }) => calls < SMALL_QUOTA_CALLS && perMs > HOUR_MS);
  if (scarce && feeds.length > 0 && !isNamed && !settings.sandbox) {
    const quota = `${scarce.calls} calls in ${scarce.perMs / HOUR_MS} hours`;
    return none(`it allows only ${quota}; run \`worldmon doctor ${provider.id}\` to spend one`);
  }
  const skips = [...own, ...(stream ? [stream] : [])].flatMap((feed) => {
    const cause = whyNotConfigured(feed, settings);
    return cause ? skipped(feed.id, cause) : [];
  });
  return { feeds, stream: streamCause ? undefined : stream, skips };
}

/** Loads a feed's typical key without the cache. Its quota, pacing and Retry-After still apply. */
export async function examine(feed: AnyFeed, parts: LoadParts): Promise<Finding> {
  const { id, provider, needs } = feed;
  const startedAt = performance.now();
  const key = feed.probe(parts.clock.now());
  try {
    const loaded = await loadFeed(feed, key, undefined, parts);
    const { read, dropped = 0, dataAtMs } = loaded;
    const verdict = assess(feed, key, loaded, parts);
    return { id, provider, needs, ...verdict, read, dropped, dataAtMs, tookMs: performance.now() - startedAt };
  } catch (error) {
    const { kind, message, details } = asFailure(error);
    if (kind === "not_attempted" || kind === "not_configured") return skipped(id, message);
    const tookMs = performance.now() - startedAt;
    return { id, provider, needs, result: kind, cause: message, status: details.status, tookMs };
  }
}

function assess(
  feed: AnyFeed,
  key: unknown,
  loaded: Loaded<unknown>,
  { clock, settings }: LoadParts,
): Pick<Checked, "result" | "cause"> {
  const outdated = whyOutdated(feed, key, { ...loaded, fetchedAtMs: clock.now() });
  // The sandbox's samples are far smaller than real replies.
  const implausible = settings.sandbox ? undefined : whyImplausible(feed.plausible, loaded);
  const cause = [loaded.partial, outdated, implausible].filter(Boolean).join("; ");
  if (!cause) return { result: loaded.read > 0 ? "ok" : "empty" };
  return { result: outdated ? "outdated" : loaded.partial ? "partial" : "implausible", cause };
}
