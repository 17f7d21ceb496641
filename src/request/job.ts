import type { LeaseClaim } from "../store/history.js";
import type { RequestContext } from "./context.js";

/** Work that ingestion repeats off the request thread, in one process at a time. */
export interface Job {
  /** Names its lease and its metrics. */
  readonly id: string;
  readonly everyMs: number;
  /** A failure is logged, and the job runs again at its next turn. */
  run(context: RequestContext, lease: LeaseClaim): Promise<void>;
}
