import { createHash, randomBytes } from "node:crypto";

type Prefix = "wl" | "ch" | "al" | "msg";

export function randomId(prefix: Prefix): string {
  return `${prefix}_${randomBytes(12).toString("hex")}`;
}

/** The same parts always give the same id, so what a restored server raises again is known for a repeat. */
export function derivedId(prefix: Prefix, ...parts: (string | number)[]): string {
  return `${prefix}_${sha256(JSON.stringify(parts)).slice(0, 24)}`;
}

export function sha256(data: string | Uint8Array): string {
  return createHash("sha256").update(data).digest("hex");
}
