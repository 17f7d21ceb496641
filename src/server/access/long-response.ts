import type { ServerResponse } from "node:http";
import type { Caller } from "../../api/caller.js";
import type { Timing } from "../../base/timing.js";

export type LongResponseTiming = Pick<Timing, "watchTickMs" | "slowClientMs">;

/**
 * Calls `release` once, when the response closes or its caller's key stops being valid. In the second case `onRevoked`
 * can say so, and the response is broken if it has not ended soon after. The response must not have closed yet.
 */
export function holdWhileAdmitted(
  response: ServerResponse,
  caller: Caller,
  timing: LongResponseTiming,
  { release, onRevoked }: { release(): void; onRevoked?(): void },
): void {
  let isHeld = true;
  let deadline: NodeJS.Timeout | undefined;
  const end = (): void => {
    clearInterval(checks);
    clearTimeout(deadline);
    if (isHeld) release();
    isHeld = false;
  };
  const checks = setInterval(async () => {
    if ((await caller.isStillAdmitted().catch(() => false)) || !isHeld) return;
    end();
    deadline = setTimeout(() => response.destroy(new Error("the key is no longer valid")), timing.slowClientMs).unref();
    onRevoked?.();
  }, timing.watchTickMs).unref();
  response.once("close", end);
}
