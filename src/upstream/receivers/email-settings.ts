import { domainToASCII } from "node:url";
import { z } from "zod";
import { quoted } from "../../base/errors.js";
import { listSchema, type Setting, type Settings } from "../../base/settings.js";

/** One mailbox, with no name, comment or second address. */
const addressSchema = z.email({ pattern: /^[\w'+=&/#$*^~-]+(\.[\w'+=&/#$*^~-]+)*@[a-z\d-]+(\.[a-z\d-]+)*$/i }).max(254);

export const smtpUrl: Setting<string | undefined> = {
  name: "WORLDMON_SMTP_URL",
  about: "The mail server that sends alerts, as smtp://user:password@host:587, or smtps:// for TLS from the start.",
  schema: z.url({ protocol: /^smtps?$/, hostname: /./, error: "must be an smtp:// or smtps:// address" }).optional(),
  secret: true,
};

export const emailFrom: Setting<string | undefined> = {
  name: "WORLDMON_EMAIL_FROM",
  about: "The address that alerts are mailed from, such as alerts@example.org.",
  schema: z
    .string()
    .refine((text) => addressSchema.safeParse(text).success, "must be one address, such as alerts@example.org")
    .optional(),
};

export const emailDomains: Setting<string[]> = {
  name: "WORLDMON_EMAIL_ALLOWED_DOMAINS",
  about: "Comma-separated domains to which alerts may be mailed, or * for any. Subdomains are not included.",
  schema: listSchema.transform((items, context) =>
    items.map((item) => {
      const domain = item === "*" ? item : /^@?[\p{L}\p{M}\d.-]+$/u.test(item) && domainToASCII(item.replace(/^@/, ""));
      if (!domain) context.addIssue(`${quoted(item)} is not a domain, such as example.org.`);
      return domain || z.NEVER;
    }),
  ),
};

/** Why alerts may not be mailed to this address. */
export function whyMailboxIsRefused(address: string, settings: Settings): string | undefined {
  if (!addressSchema.safeParse(address).success) return "must be one email address, such as ops@example.org";
  const missing = [smtpUrl, emailFrom, emailDomains].filter((setting) => !settings.text(setting));
  if (missing.length > 0)
    return `cannot be used until the operator sets ${new Intl.ListFormat("en").format(missing.map(({ name }) => name))}`;
  const domain = address.slice(address.indexOf("@") + 1).toLowerCase();
  const allowed = settings.get(emailDomains);
  if (allowed.includes("*") || allowed.includes(domain)) return undefined;
  return `is at ${domain}, which the operator has not listed in ${emailDomains.name}`;
}
