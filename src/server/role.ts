/** `api` answers callers, `ingest` records events and delivers alerts, and `all` does both. */
export const ROLES = ["all", "api", "ingest"] as const;
export type Role = (typeof ROLES)[number];
