import type { AnyFeed, Loaded } from "../../feeds/feed.js";
import type { FailureKind } from "../../upstream/failure.js";
import type { Observed } from "./observer.js";

/** A feed or a stream. */
export type Subject = Pick<AnyFeed, "id" | "provider" | "needs">;

export interface Checked extends Subject, Pick<Loaded<unknown>, "dropped" | "dataAtMs">, Observed {
  result: "ok" | "empty" | "partial" | "implausible" | "outdated" | FailureKind;
  read?: number | undefined;
  cause?: string | undefined;
  /** The HTTP status of a failure. */
  status?: number | undefined;
  tookMs: number;
}

export interface Skipped {
  id: string;
  result: "not checked";
  cause: string;
}

export type Finding = Checked | Skipped;

export const skipped = (id: string, cause: string): Skipped => ({ id, result: "not checked", cause });
export const isSkipped = (finding: Finding): finding is Skipped => finding.result === "not checked";
export const hasFailed = ({ result }: Finding): boolean => !["ok", "empty", "not checked"].includes(result);
