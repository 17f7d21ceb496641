import { type Identity, LOCAL } from "../request/identity.js";
import type { Operation } from "./operation.js";

/** An authenticated client, on any protocol. */
export interface Caller {
  readonly identity: Identity;
  /** The id of their key, when they sent one. */
  readonly keyId?: string | undefined;
  /** What their shares are counted against: their key, or else their address. The operator's commands have none. */
  readonly account?: string | undefined;
  /** A request header, by its lower-case name. */
  header(name: string): string | undefined;
  /** Throws unless they may use the operation now. Call it once for each request that they make, not for each page. */
  authorize(operation: Operation): void | Promise<void>;
  /** Rejects with a 429 unless they may start provider fetches. Each answer that needs any is charged once. */
  authorizeFetch?(): Promise<void>;
  /** Rejects with a 429 unless a watch of theirs may be evaluated again. */
  authorizeUpdate?(operation: Operation): Promise<void>;
  /** For streams, which outlast the check at their start. */
  isStillAdmitted(): Promise<boolean>;
}

/** Whoever runs the command on this machine. */
export const localCaller: Caller = {
  identity: LOCAL,
  header: () => undefined,
  authorize: () => undefined,
  isStillAdmitted: async () => true,
};

/** For shares that every caller is held to, with an account or not. */
export function accountOf({ account, identity }: Caller): string {
  return account ?? identity.id;
}
