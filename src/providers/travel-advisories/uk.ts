import { create } from "@bufbuild/protobuf";
import { z } from "zod";
import { type TravelAdvisory, TravelAdvisorySchema } from "../../../gen/worldmon/intelligence/v1/advisories_pb.js";
import { DAY_MS, HOUR_MS } from "../../base/time.js";
import { defineFeed, type FeedIo } from "../../feeds/feed.js";
import { maybeText, newest, readRecords, utcTime } from "../../feeds/records.js";
import { asFailure, Failure } from "../../upstream/failure.js";
import type { Endpoint } from "../../upstream/provider.js";
import { destinationOf, noteOfUnplaced } from "./destinations.js";
import { travelAdvisories } from "./provider.js";

const baseUrl = "https://www.gov.uk/api/content/foreign-travel-advice";
const index: Endpoint = { id: "uk-index", baseUrl };
// GOV.UK allows 10 calls a second.
const pages: Endpoint = { id: "uk-pages", baseUrl, minIntervalMs: 125, maxQueue: 400 };

const Index = z.object({ links: z.object({ children: z.array(z.unknown()).max(400) }) });
const Listing = z.object({
  public_updated_at: utcTime,
  withdrawn: z.boolean().default(false),
  details: z.object({ country: z.object({ name: z.string().min(1), slug: z.string().regex(/^[a-z\d-]+$/) }) }),
});
const Page = z.object({
  public_updated_at: utcTime,
  details: z.object({ alert_status: z.array(z.string()), change_description: maybeText }),
});

interface Listed {
  name: string;
  slug: string;
  updatedAtMs: number;
}

interface ReadPage {
  advisory: TravelAdvisory;
  readAtMs: number;
}

/** By slug. */
type Pages = ReadonlyMap<string, ReadPage>;

function adviceOf(statuses: readonly string[]): string {
  const words = statuses.map((status) => status.replaceAll("_", " ")).join("; ") || "no warning against travel";
  return words.replace(/^./, (letter) => letter.toUpperCase());
}

async function readPage({ name, slug }: Listed, io: FeedIo<Pages>): Promise<ReadPage> {
  const { public_updated_at, details } = await io.json({ endpoint: pages, path: `/${slug}` }, Page);
  const advisory = create(TravelAdvisorySchema, {
    ...destinationOf("GB", name),
    advice: adviceOf(details.alert_status),
    alertStatuses: details.alert_status,
    latestChange: details.change_description,
    updatedAt: BigInt(public_updated_at),
    url: `https://www.gov.uk/foreign-travel-advice/${slug}`,
  });
  return { advisory, readAtMs: io.nowMs };
}

/** A page can change without an announcement, so each is read again daily. */
function isDue({ updatedAtMs }: Listed, known: ReadPage | undefined, nowMs: number): boolean {
  return !known || updatedAtMs > (known.advisory.updatedAt ?? 0) || nowMs - known.readAtMs >= DAY_MS;
}

/** The index has no alert status, so each destination takes a call. One that fails keeps its last copy. */
async function readPages(listed: readonly Listed[], io: FeedIo<Pages>): Promise<{ value: Pages; partial?: string }> {
  const value = new Map<string, ReadPage>();
  const failed: { name: string; failure: Failure }[] = [];
  await Promise.all(
    listed.map(async (place) => {
      const known = io.previous?.get(place.slug);
      if (known) value.set(place.slug, known);
      try {
        if (isDue(place, known, io.nowMs)) value.set(place.slug, await readPage(place, io));
      } catch (error) {
        failed.push({ name: place.name, failure: asFailure(error) });
      }
    }),
  );
  const [first] = failed;
  if (!first) return { value };
  if (failed.length === listed.length) throw first.failure;
  const names = failed.map(({ name }) => name).sort();
  const more = names.length > 10 ? ` and ${names.length - 10} more` : "";
  const partial = `GB: the advice on ${names.slice(0, 10).join(", ")}${more} is missing or old: ${first.failure.message}`;
  return { value, partial };
}

export const advisoriesIn = (read: Pages): TravelAdvisory[] => [...read.values()].map(({ advisory }) => advisory);

export const ukAdvisories = defineFeed<null, Pages>({
  id: "travel-advisories/uk",
  provider: travelAdvisories,
  freshForMs: () => HOUR_MS,
  maxContentAgeMs: () => 14 * DAY_MS,
  outageIfEmpty: { items: "destinations" },
  label: () => "GB",
  plausible: { read: [5, 400] },
  probe: () => null,
  async load(_key, io) {
    const { links } = await io.json({ endpoint: index }, Index);
    const listed = await readRecords(links.children, Listing, ({ withdrawn, details, public_updated_at }) =>
      withdrawn ? undefined : { ...details.country, updatedAtMs: public_updated_at },
    );
    if (listed.read < (io.previous?.size ?? 0) / 2)
      throw new Failure("unreadable", `answered with no whole index (${listed.read} destinations)`);
    const read = await readPages(listed.value, io);
    const advisories = advisoriesIn(read.value);
    const dataAtMs = newest(advisories, ({ updatedAt }) => updatedAt);
    return { ...listed, ...read, dataAtMs, note: noteOfUnplaced(advisories) };
  },
});
