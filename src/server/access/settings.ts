import { z } from "zod";
import { quoted } from "../../base/errors.js";
import { listSchema, type Setting } from "../../base/settings.js";
import { isAddressRange } from "./addresses.js";
import { normalOrigin, ORIGIN_FORMS } from "./origins.js";

const checkedItem = (isValid: (item: string) => boolean, forms: string): z.ZodString =>
  z.string().refine(isValid, { error: ({ input }) => `${quoted(String(input))} is not of the form ${forms}` });

export const apiKeys: Setting<string[]> = {
  name: "WORLDMON_API_KEYS",
  about: "Comma-separated API keys that have every scope.",
  schema: listSchema.pipe(
    z.array(z.string().regex(/^[!-~]+$/, "a key must be ASCII with no spaces; separate keys with commas")),
  ),
  secret: true,
};

export const allowedOrigins: Setting<string[]> = {
  name: "WORLDMON_ALLOWED_ORIGINS",
  about: "Comma-separated origins whose pages may call the API: exact, `https://*.example.com` or `*`.",
  schema: listSchema.pipe(
    z.array(checkedItem((item) => !!normalOrigin(item), ORIGIN_FORMS).transform((item) => normalOrigin(item) ?? item)),
  ),
};

export const perMinuteSchema: z.ZodType<number, string> = z
  .string()
  .regex(/^\d{1,12}$/, "must be a whole number of requests a minute, or 0 for no limit")
  .transform(Number);

export const rateLimit: Setting<number> = {
  name: "WORLDMON_RATE_LIMIT",
  about: "Requests a minute for each key, or for each address that sends none. 0 is no limit.",
  schema: perMinuteSchema.default(600),
};

export const trustedProxies: Setting<string[]> = {
  name: "WORLDMON_TRUSTED_PROXIES",
  about: "Comma-separated addresses or CIDR ranges of the proxies whose X-Forwarded-For is believed.",
  schema: listSchema.pipe(z.array(checkedItem(isAddressRange, "192.0.2.1, 10.0.0.0/8 or fd00::/8"))),
};

export const accessSettings: readonly Setting[] = [apiKeys, allowedOrigins, rateLimit, trustedProxies];
