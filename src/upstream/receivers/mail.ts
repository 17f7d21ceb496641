import { Socket } from "node:net";
import type { Settings } from "../../base/settings.js";
import { emailFrom, smtpUrl, whyMailboxIsRefused } from "./email-settings.js";
import { type Outcome, unreachable } from "./outcome.js";

export interface Mail {
  /** Makes the Message-ID, by which a mailbox knows a repeat. */
  readonly id: string;
  readonly to: string;
  readonly subject: string;
  readonly text: string;
}

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** Hands one plain-text message to the operator's mail server. */
export async function mail({ id, to, subject, text }: Mail, settings: Settings, signal: AbortSignal): Promise<Outcome> {
  const refusal = whyMailboxIsRefused(to, settings);
  if (refusal) return { result: "refused", cause: `the address ${refusal}` };
  const url = new URL(settings.get(smtpUrl) as string);
  const from = settings.get(emailFrom) as string;
  const { createTransport } = await import("nodemailer");
  // nodemailer takes no signal, so it is given a socket that does.
  const socket = new Socket({ signal }).on("error", () => undefined);
  // A password never crosses a network in the clear, unless the URL has `?requireTLS=false`.
  const requireTLS = url.password !== "" && !LOOPBACK.test(url.hostname);
  try {
    await createTransport({ url: url.href, socket, requireTLS }).sendMail({
      from: { name: "Worldmon", address: from },
      to: { name: "", address: to },
      // nodemailer passes on what looks like an encoded word, and a mail reader would decode it.
      subject: subject.replaceAll("=?", "= ?"),
      text,
      messageId: `<${id}@${from.slice(from.indexOf("@") + 1)}>`,
      headers: { "Auto-Submitted": "auto-generated" },
    });
    return { result: "delivered" };
  } catch (error) {
    const { responseCode: status, command } = error as { responseCode?: number; command?: string };
    if (!status) return unreachable("the mail server could not be reached", error);
    const step = command?.match(/^(AUTH|STARTTLS|MAIL FROM|RCPT TO|DATA)/)?.[0];
    // Even a permanent code is tried again: it often means a fault in the operator's set-up, which can be mended.
    return { result: "rejected", status, cause: `the mail server answered ${status}${step ? ` to ${step}` : ""}` };
  }
}
