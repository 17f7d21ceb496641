import { SECOND_MS } from "../base/time.js";
import type { Outgoing } from "../store/outbox.js";
import { mail } from "../upstream/receivers/mail.js";
import type { Outcome } from "../upstream/receivers/outcome.js";
import { type PostParts, post } from "../upstream/receivers/post.js";
import { type MessageParts, messageFor } from "./message.js";
import { publicUrl } from "./settings.js";
import { slackBody } from "./slack.js";
import { webhookPost } from "./webhook.js";

export type AttemptParts = PostParts & Pick<MessageParts, "providerNames">;

/** Sends a delivery once. It ends by the deadline or when `stop` aborts, whatever the receiver does. */
export function attempt(
  outgoing: Outgoing,
  parts: AttemptParts,
  deadlineMs: number,
  stop: AbortSignal,
): Promise<Outcome> {
  return new Promise((resolve, reject) => {
    const ending = new AbortController();
    const end = (outcome: Outcome): void => {
      resolve(outcome);
      clearTimeout(timer);
      stop.removeEventListener("abort", interrupt);
      if (outcome.result !== "delivered") ending.abort();
    };
    const interrupt = (): void => end({ result: "timeout", cause: "this server stopped before the answer came" });
    const timer = setTimeout(end, deadlineMs, { result: "timeout", cause: `no answer in ${deadlineMs / SECOND_MS} s` });
    stop.addEventListener("abort", interrupt);
    send(outgoing, parts, ending.signal).then(end, (error: unknown) => {
      reject(error);
      interrupt();
    });
  });
}

async function send(outgoing: Outgoing, parts: AttemptParts, signal: AbortSignal): Promise<Outcome> {
  const { type, address } = outgoing.channel;
  if (type === "webhook") return post(webhookPost(outgoing, parts.clock.now()), parts, signal);
  const message = messageFor(outgoing, { ...parts, publicUrl: parts.settings.get(publicUrl) });
  if (type === "slack") return post({ url: address, body: slackBody(message) }, parts, signal);
  const { subject, lines, links } = message;
  const text = [...lines, "", ...links.map(({ label, url }) => `${label}: ${url}`)].join("\n");
  return mail({ id: outgoing.id, to: address, subject, text }, parts.settings, signal);
}
