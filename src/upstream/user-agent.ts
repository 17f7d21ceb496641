import { z } from "zod";
import { httpUrlSchema, type Setting, type Settings } from "../base/settings.js";
import { VERSION } from "../base/version.js";

const emailSchema = z.email({ pattern: z.regexes.html5Email });

export const contact: Setting<string | undefined> = {
  name: "WORLDMON_CONTACT",
  about:
    "Your URL or email address, sent to every provider in the User-Agent. FRED and Wikidata may not answer without one.",
  schema: z
    .string()
    .refine(
      (text) => httpUrlSchema.safeParse(text).success || emailSchema.safeParse(text.replace(/^mailto:/, "")).success,
      { error: "must be an email address, or a URL that starts with http:// or https://", abort: true },
    )
    // It goes between the parentheses of a header's comment.
    .regex(/^(?:(?![()\\])[!-~])+$/, "must be ASCII, without spaces, parentheses or backslashes")
    .refine((text) => !/^https?:\/\/[^/?#]*@/i.test(text), "must not hold a user name or password, as providers see it")
    .optional(),
};

export const userAgent: Setting<string | undefined> = {
  name: "WORLDMON_USER_AGENT",
  about: "The whole User-Agent sent to providers, in place of worldmon/VERSION (+CONTACT).",
  schema: z
    .string()
    .regex(/^[ -~]+$/, "must be one line of ASCII")
    .optional(),
};

export function userAgentOf(settings: Settings): string {
  const address = settings.get(contact);
  return settings.get(userAgent) ?? `worldmon/${VERSION} (${address ? `+${address}` : "self-hosted open data API"})`;
}

/** What the operator should do, if the User-Agent gives providers no way to contact them. */
export function contactAdvice(settings: Settings): string | undefined {
  const custom = settings.get(userAgent);
  if (custom) return /@|https?:\/\//i.test(custom) ? undefined : `add your URL or email address to ${userAgent.name}`;
  return settings.get(contact) ? undefined : `set ${contact.name} to your URL or email address`;
}
