import { create } from "@bufbuild/protobuf";
import { z } from "zod";
import { type TravelAdvisory, TravelAdvisorySchema } from "../../../gen/worldmon/intelligence/v1/advisories_pb.js";
import { shortened } from "../../base/errors.js";
import { groupBy } from "../../base/maps.js";
import { DAY_MS, HOUR_MS } from "../../base/time.js";
import { defineFeed } from "../../feeds/feed.js";
import { parseFeedTime } from "../../feeds/feed-time.js";
import { plainTextReader } from "../../feeds/markup.js";
import { maybeLink, maybeText, newest, readRecords } from "../../feeds/records.js";
import { parseXml } from "../../feeds/xml.js";
import type { Endpoint } from "../../upstream/provider.js";
import { destinationOf, noteOfUnplaced } from "./destinations.js";
import { travelAdvisories } from "./provider.js";

const endpoint: Endpoint = { id: "us", baseUrl: "https://travel.state.gov/_res/rss/TAsTWs.xml" };

/** The register has about 220 destinations, so a reply with fewer than this is cut short. */
const FEWEST_ADVISORIES = 100;
const MAX_SUMMARY_LENGTH = 400;

const Register = z.object({ rss: z.object({ channel: z.object({ item: z.array(z.unknown()).default([]) }) }) });
const Item = z.object({
  title: z.string().min(1),
  link: maybeLink,
  pubDate: maybeText,
  description: maybeText,
  category: z.array(z.object({ "@domain": maybeText, "#text": maybeText })).default([]),
});

const codeInLink = (link: string): string | undefined => /destination\.([a-z]{3})\.html/.exec(link)?.[1];

function advisoryOf(item: z.infer<typeof Item>, plainText: (html: string) => string): TravelAdvisory {
  const name = item.title.replace(/\s(?:[-–]\s|Travel Advisory).*/s, "").trim();
  const advice = item.category.find((category) => category["@domain"] === "Threat-Level")?.["#text"] ?? "";
  const level = /^Level ([1-4])\b/.exec(advice)?.[1];
  const updatedAtMs = parseFeedTime(item.pubDate);
  return create(TravelAdvisorySchema, {
    // Country-Tag is not used: it is neither ISO nor reliably FIPS.
    ...destinationOf("US", name, codeInLink(item.link)),
    advice,
    level: level ? Number(level) : undefined,
    summary: shortened(plainText(item.description).replaceAll("\n", " "), MAX_SUMMARY_LENGTH),
    updatedAt: updatedAtMs === undefined ? undefined : BigInt(updatedAtMs),
    url: item.link,
  });
}

/** A destination can be listed under its old page and its new one. The later wins, and then the new page. */
function oncePerDestination(advisories: readonly TravelAdvisory[]): TravelAdvisory[] {
  const rank = ({ updatedAt = 0n, url }: TravelAdvisory): number => Number(updatedAt) + (codeInLink(url) ? 1 : 0);
  return [...groupBy(advisories, ({ id }) => id).values()].map((listed) =>
    listed.reduce((best, other) => (rank(other) > rank(best) ? other : best)),
  );
}

export const usAdvisories = defineFeed<null, TravelAdvisory[]>({
  id: "travel-advisories/us",
  provider: travelAdvisories,
  freshForMs: () => HOUR_MS,
  maxContentAgeMs: () => 45 * DAY_MS,
  outageIfEmpty: {
    items: `whole register (under ${FEWEST_ADVISORIES} advisories have a level)`,
    isEmpty: (advisories) => advisories.filter(({ level }) => level).length < FEWEST_ADVISORIES,
  },
  label: () => "US",
  plausible: { read: [FEWEST_ADVISORIES, 400] },
  probe: () => null,
  load: (_key, io) =>
    io.fetchIfChanged({ endpoint }, async (reply) => {
      const { rss } = Register.parse(await parseXml(await reply.text(), ["item", "category"]));
      const plainText = await plainTextReader();
      const records = await readRecords(rss.channel.item, Item, (item) => advisoryOf(item, plainText));
      const value = oncePerDestination(records.value);
      return { ...records, value, dataAtMs: newest(value, ({ updatedAt }) => updatedAt), note: noteOfUnplaced(value) };
    }),
});
