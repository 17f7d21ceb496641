import type { AnyFeed } from "../feeds/feed.js";
import type { AnyStream } from "../feeds/stream.js";
import type { Sample } from "../sandbox/sample.js";
import type { Provider } from "../upstream/provider.js";

/** The default export of a provider's folder. */
export interface ProviderModule {
  readonly provider: Provider;
  readonly feeds: readonly AnyFeed[];
  /** Data that it pushes. A provider has one connection, so at most one stream. */
  readonly stream?: AnyStream;
  /** Its replies under --sandbox. It is a dynamic import, so that a real server never loads it. */
  readonly sample?: () => Promise<{ sample: Sample }>;
}
