export const SCOPES = ["read", "write", "ai", "alerts"] as const;
export type Scope = (typeof SCOPES)[number];

/** Who is asking. Ids are stored with users' data, so their form must not change. */
export interface Identity {
  /** `key:<key id>`, `local` or `anonymous`. It is the same on every protocol and node, outlasts rotation, and is no secret. */
  readonly id: string;
  readonly scopes: readonly Scope[];
}

/** Whoever runs a command on this machine, or calls a server that has no keys. */
export const LOCAL: Identity = { id: "local", scopes: SCOPES };

/** Everyone who sends no key to a server that has keys and allows that. */
export const ANONYMOUS: Identity = { id: "anonymous", scopes: ["read"] };
