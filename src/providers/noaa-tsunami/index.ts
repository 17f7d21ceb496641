import { z } from "zod";
import type { WeatherAlert } from "../../../gen/worldmon/hazard/v1/weather_pb.js";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../base/time.js";
import { defineFeed } from "../../feeds/feed.js";
import { plainTextReader } from "../../feeds/markup.js";
import { maybeText, newest, readRecords } from "../../feeds/records.js";
import { parseXml } from "../../feeds/xml.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";
import { afterBulletin, bulletinOf, Entry } from "./bulletin.js";

export const noaaTsunami = defineProvider({
  id: "noaa-tsunami",
  name: "US Tsunami Warning Centers",
  url: "https://www.tsunami.gov",
  attribution: "NOAA Tsunami Warning Centers",
  licence: "US public domain",
  commercialUse: "allowed",
});

export const TSUNAMI_COVERAGE =
  "Tsunami bulletins are known only for the Pacific, the Caribbean, and the coasts of the United States and Canada";

const CENTRE_NAMES = { PAAQ: "National Tsunami Warning Center", PHEB: "Pacific Tsunami Warning Center" };
type Centre = keyof typeof CENTRE_NAMES;
export const CENTRES = Object.keys(CENTRE_NAMES) as Centre[];

const atom: Endpoint = { id: "atom", baseUrl: "https://www.tsunami.gov/events/xml/", maxBytes: 2 ** 20 };

const Atom = z.object({ feed: z.object({ title: maybeText, entry: z.array(z.unknown()).default([]) }) });

/** One record for each earthquake of the last two days. The feed has only the latest bulletin, so they build up. */
export const tsunamiBulletins = defineFeed<Centre, WeatherAlert[]>({
  id: "noaa-tsunami/bulletins",
  provider: noaaTsunami,
  keepForMs: 12 * HOUR_MS,
  freshForMs: () => 2 * MINUTE_MS,
  maxContentAgeMs: () => 90 * DAY_MS,
  label: (centre) => CENTRE_NAMES[centre],
  plausible: { read: [0, 50] },
  probe: () => "PAAQ",
  async load(centre, io) {
    const { feed } = await io.fetch({ endpoint: atom, path: `${centre}Atom.xml` }, async (reply) =>
      Atom.parse(await parseXml(await reply.text(), ["entry", "link"], ["feed.entry.summary"])),
    );
    const toText = await plainTextReader();
    const about = { title: feed.title, sender: CENTRE_NAMES[centre] };
    const records = await readRecords(feed.entry, Entry, (entry) => bulletinOf(entry, toText(entry.summary), about));
    const byId = new Map(io.previous?.map((alert) => [alert.id, alert]));
    for (const bulletin of records.value.sort((a, b) => Number(a.alert.issuedAt - b.alert.issuedAt)))
      byId.set(bulletin.alert.id, afterBulletin(byId.get(bulletin.alert.id), bulletin));
    return {
      ...records,
      value: [...byId.values()].filter(({ updatedAt }) => io.nowMs - Number(updatedAt) < 2 * DAY_MS),
      dataAtMs: newest(records.value, ({ alert }) => alert.updatedAt),
      note: `${TSUNAMI_COVERAGE}. This is not a warning service`,
    };
  },
});

export default {
  provider: noaaTsunami,
  feeds: [tsunamiBulletins],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
