import { createHash } from "node:crypto";
import { normalizeEncoding } from "@exodus/bytes/encoding.js";
import { z } from "zod";
import type { Setting, Settings } from "../../base/settings.js";
import { builtInOutlets, languageOf, type Outlet, REGIONS } from "./outlets.js";

const MAX_OWN_FEEDS = 100;
const ENTRY = /^([^=]{1,80}?)\s*=\s*(https?:\/\/\S+)(.*)$/i;
/** An address may hold commas, so one ends an entry only before a space or the next entry. */
const BETWEEN_ENTRIES = /\n|,(?=\s|$|(?:[^=,\n]*=\s*)?https?:)/i;

const Options = z.strictObject(
  {
    region: z.enum(REGIONS, `region must be one of ${REGIONS.join(", ")}`).default("world"),
    language: z.string().transform(languageOf).pipe(z.string("language must be a code such as pt")).optional(),
    encoding: z
      .string()
      .refine((label) => normalizeEncoding(label), "encoding must be a name such as iso-8859-1")
      .optional(),
  },
  "only region=, language= and encoding= may follow the address, and a comma must come before the next feed",
);

/** Gives the outlet, or what is wrong with the entry. That never quotes it, as an address may hold a token. */
function outletOf(entry: string): Outlet | string {
  const [, name, address = "", rest = ""] = ENTRY.exec(entry) ?? [];
  if (!name || name.includes("://") || !URL.canParse(address) || /;[^=]*=https?:/.test(address))
    return "it must be like Acme=https://acme.example/feed.xml, with a comma before the next feed";
  const { username, password } = new URL(address);
  if (username || password) return "the address must have no user name or password";
  const pairs = (rest.toLowerCase().match(/\S+/g) ?? []).map((option) => option.split("="));
  const options = Options.safeParse(Object.fromEntries(pairs.map(([key, value = ""]) => [key, value])));
  if (!options.success) return options.error.issues[0]?.message ?? "";
  // A changed entry is a new feed, so it is not served the old one's copy.
  const digest = createHash("sha256").update(entry).digest("hex").slice(0, 6);
  return { id: `${name} (own ${digest})`, name, address, ...options.data, isOwn: true };
}

export const ownOutlets: Setting<Outlet[]> = {
  name: "WORLDMON_NEWS_FEEDS",
  about:
    "More RSS or Atom feeds, as comma-separated NAME=ADDRESS. After a space, each may add region=, language= and encoding=.",
  schema: z
    .string()
    .default("")
    .transform((text) => [...new Set(text.split(BETWEEN_ENTRIES).map((entry) => entry.trim()))].filter(Boolean))
    .pipe(z.array(z.string()).max(MAX_OWN_FEEDS, `takes at most ${MAX_OWN_FEEDS} feeds`))
    .transform((entries, context) =>
      entries.map(outletOf).flatMap((outlet, index) => {
        if (typeof outlet !== "string") return outlet;
        context.addIssue(`entry ${index + 1}: ${outlet}`);
        return [];
      }),
    ),
};

/** An operator's feed replaces the built-in one at the same address. */
export function allOutlets(settings: Settings): Outlet[] {
  const own = settings.get(ownOutlets);
  return [...builtInOutlets.filter(({ address }) => !own.some((outlet) => outlet.address === address)), ...own];
}
