import { isoSecond, MINUTE_MS, SECOND_MS } from "../../base/time.js";
import {
  aisstream,
  aisstreamKey,
  readFrame,
  readStamp,
  STREAM_URL,
  subscription,
} from "../../providers/aisstream/index.js";
import type { Deps } from "../../request/domain.js";
import { asFailure, Failure } from "../../upstream/failure.js";
import type { Socket } from "../../upstream/socket.js";
import type { Checked, Subject } from "./finding.js";

/** The id is also the name under which the server keeps a wait that AISStream asked for. */
export const vesselStream: Subject = { id: "aisstream/stream", provider: aisstream, needs: [aisstreamKey] };

/** The world sends hundreds of positions a second, so this is mostly for the handshake. */
const FIRST_POSITION_MS = 20 * SECOND_MS;
const THROTTLED_WAIT_MS = 5 * MINUTE_MS;

type StreamParts = Pick<Deps, "clock" | "settings" | "secrets" | "store" | "timing" | "openSocket">;

/** Subscribes once. AISStream does not acknowledge a key, so only a position shows that it is good. */
export async function examineStream(parts: StreamParts): Promise<Checked> {
  const { id } = vesselStream;
  const { clock, secrets, store } = parts;
  const startedAt = performance.now();
  const ended = (outcome: Omit<Checked, keyof Subject | "tookMs">): Checked => ({
    ...vesselStream,
    ...outcome,
    tookMs: performance.now() - startedAt,
  });
  const heldUntilMs = await store.counters.heldUntil(id);
  if (heldUntilMs) return ended({ result: "rate_limited", cause: `asked us to wait until ${isoSecond(heldUntilMs)}` });
  try {
    return ended({ result: "ok", read: 1, dataAtMs: readStamp(await firstStamp(parts)) });
  } catch (error) {
    const { kind, message, details } = asFailure(error);
    if (kind === "rate_limited")
      await store.counters.holdUntil(id, clock.now() + Math.max(details.retryAfterMs ?? 0, THROTTLED_WAIT_MS));
    return ended({ result: kind, cause: secrets.redact(message).slice(0, 200), status: details.status });
  }
}

async function firstStamp({ settings, timing, openSocket }: StreamParts): Promise<string> {
  const deadlineMs = Math.min(FIRST_POSITION_MS, timing.maxDeadlineMs);
  let opening: Promise<Socket | undefined> | undefined;
  let timer: NodeJS.Timeout | undefined;
  let silence = new Failure("timeout", `sent no position in ${deadlineMs / SECOND_MS} s`);
  try {
    return await new Promise<string>((resolve, reject) => {
      timer = setTimeout(() => reject(silence), deadlineMs);
      opening = openSocket({
        url: new URL(STREAM_URL),
        greeting: subscription(settings.get(aisstreamKey) ?? ""),
        onEnd: reject,
        onMessage(text, receivedAtMs) {
          const frame = readFrame(text, receivedAtMs);
          if (frame.kind === "position") resolve(frame.stamp);
          if (frame.kind === "failure") reject(frame.failure);
          if (frame.kind === "unreadable") silence = new Failure("unreadable", "sent no position that could be read");
        },
        // The cause is left out, as it can quote a proxy's password.
      }).catch(() => void reject(new Failure("unreachable", "cannot be reached (the proxy's address is not usable)")));
    });
  } finally {
    clearTimeout(timer);
    (await opening)?.close();
  }
}
