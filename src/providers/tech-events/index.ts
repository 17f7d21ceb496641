import { create, getOption } from "@bufbuild/protobuf";
import { z } from "zod";
import { rule } from "../../../gen/worldmon/core/v1/options_pb.js";
import {
  ListTechEventsRequestSchema,
  type TechEvent,
  TechEventSchema,
} from "../../../gen/worldmon/research/v1/research_pb.js";
import { sum } from "../../base/numbers.js";
import { type Position, sortedBy } from "../../base/order.js";
import { DAY_MS, isoDate, yearOf } from "../../base/time.js";
import { defineFeed, type FeedIo } from "../../feeds/feed.js";
import { decodeEntities } from "../../feeds/markup.js";
import { maybeLink, maybeText, type Records, readRecords, utcTime } from "../../feeds/records.js";
import { countryByName } from "../../reference/countries.js";
import { asFailure, Failure } from "../../upstream/failure.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

export const techEvents = defineProvider({
  id: "tech-events",
  name: "confs.tech",
  url: "https://confs.tech",
  attribution: "confs.tech and its contributors (MIT licence)",
  licence: "MIT",
  commercialUse: "allowed",
});

const files: Endpoint = {
  id: "files",
  baseUrl: "https://raw.githubusercontent.com/tech-conferences/conference-data/main/conferences",
};

const day = utcTime.transform(isoDate);
const Conference = z.object({
  name: z.string().trim().min(1).transform(decodeEntities),
  url: maybeLink,
  startDate: day,
  endDate: day,
  city: maybeText,
  country: maybeText,
  online: z.boolean().catch(false),
  cfpUrl: maybeLink,
  cfpEndDate: day.catch(""),
});

function toEvent(conference: z.infer<typeof Conference>, topic: string): TechEvent {
  const { startDate, name, city } = conference;
  const country = countryByName(conference.country);
  return create(TechEventSchema, {
    ...conference,
    id: `${startDate} ${name} ${city}`
      .toLowerCase()
      .match(/[\p{L}\p{N}+#]+/gu)
      ?.join("-"),
    country: country?.alpha2 ?? "",
    countryName: country?.name ?? conference.country,
    topics: [topic],
  });
}

async function readFile(year: number, topic: string, io: FeedIo): Promise<Records<TechEvent>> {
  // A topic without events has no file.
  const rows = await io.fetch({ endpoint: files, path: `/${year}/${topic}.json`, accept: [404] }, async (reply) =>
    reply.status === 404 ? [] : reply.json(z.array(z.unknown())),
  );
  return readRecords(rows, Conference, (conference) => toEvent(conference, topic));
}

export const eventPosition = ({ startDate, id }: TechEvent): Position => [startDate, id];

/** One conference is listed in the file of each of its topics. */
function merged(events: readonly TechEvent[]): TechEvent[] {
  const byId = new Map<string, TechEvent>();
  for (const event of events) {
    const first = byId.get(event.id) ?? event;
    byId.set(event.id, { ...first, topics: [...new Set([...first.topics, ...event.topics])].sort() });
  }
  return sortedBy([...byId.values()], eventPosition);
}

/** Every conference of this year and the next, earliest first. */
export const conferences = defineFeed<null, TechEvent[]>({
  id: "tech-events/conferences",
  provider: techEvents,
  freshForMs: () => DAY_MS,
  plausible: { read: [50, 5000] },
  probe: () => null,
  async load(_, io) {
    const year = yearOf(io.nowMs);
    const topics = getOption(ListTechEventsRequestSchema.field.topic, rule).oneOf;
    const wanted = [year, year + 1].flatMap((year) => topics.map((topic) => ({ year, topic })));
    const results = await Promise.allSettled(wanted.map(({ year, topic }) => readFile(year, topic, io)));
    const arrived = results.flatMap((result) => (result.status === "fulfilled" ? [result.value] : []));
    const failures = results.flatMap((result) => (result.status === "rejected" ? [asFailure(result.reason)] : []));
    const read = sum(arrived.map((file) => file.read));
    if (read === 0) throw failures[0] ?? new Failure("unreadable", "answered without any conference");
    const missed = wanted.filter((_, index) => results[index]?.status === "rejected");
    const kept = (io.previous ?? []).filter((event) =>
      missed.some(({ year, topic }) => event.startDate.startsWith(`${year}`) && event.topics.includes(topic)),
    );
    const names = missed.map(({ year, topic }) => `${year}/${topic}`).join(", ");
    return {
      value: merged([...arrived.flatMap((file) => file.value), ...kept]),
      read,
      dropped: sum(arrived.map((file) => file.dropped)),
      note: `Developer conferences of ${year} and ${year + 1}, listed by volunteers, mostly in Europe and the US`,
      partial: failures[0] && `Missing or out of date: ${names} (${failures[0].message})`,
    };
  },
});

export default {
  provider: techEvents,
  feeds: [conferences],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
