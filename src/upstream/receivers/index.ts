import type { Setting, Settings } from "../../base/settings.js";
import { allowedHosts, whyUrlIsRefused } from "./address.js";
import { emailDomains, emailFrom, smtpUrl, whyMailboxIsRefused } from "./email-settings.js";

export const receiverSettings: readonly Setting[] = [allowedHosts, smtpUrl, emailFrom, emailDomains];

/**
 * Why alerts may not go to a channel's URL or mailbox, or undefined if they may. The cause follows the field's name,
 * as in "channels[0].url must use https". It asks no resolver: a name's addresses are checked at each connection.
 */
export function whyAddressIsRefused(
  type: "webhook" | "slack" | "email",
  address: string,
  settings: Settings,
): string | undefined {
  return type === "email"
    ? whyMailboxIsRefused(address, settings)
    : whyUrlIsRefused(address, settings.get(allowedHosts));
}
