import type { RequestContext } from "../request/context.js";
import type { EventKind } from "./event-source.js";

/** What services see of ingestion. */
export interface Ingestion {
  readonly kinds: readonly EventKind[];
  /**
   * Call it before reading events. It brings up to date those kinds that nothing ingests in the background, waits as a
   * cold feed does for those that were never read, and adds each provider's state to the context's source report.
   * A provider's failure does not make it throw.
   */
  prepare(kinds: readonly EventKind[], context: RequestContext): Promise<void>;
  /** Calls back soon after any process adds to the change log. Returns the function that stops it. */
  onChange(listener: () => void): () => void;
}

declare module "../request/domain.js" {
  interface Deps {
    readonly ingestion: Ingestion;
  }
}
