import { create } from "@bufbuild/protobuf";
import { z } from "zod";
import {
  type DiseaseOutbreak,
  type OutbreakReport,
  OutbreakReportSchema,
} from "../../../gen/worldmon/hazard/v1/outbreaks_pb.js";
import { newestFirst, type Position, sortedBy } from "../../base/order.js";
import { DAY_MS, HOUR_MS } from "../../base/time.js";
import { defineFeed } from "../../feeds/feed.js";
import { maybeTitle } from "../../feeds/markup.js";
import { newest, readRecords, utcTime } from "../../feeds/records.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";
import { outbreaksOf } from "./outbreaks.js";

export const whoOutbreaks = defineProvider({
  id: "who-outbreaks",
  name: "WHO Disease Outbreak News",
  url: "https://www.who.int/emergencies/disease-outbreak-news",
  attribution: "World Health Organization",
  licence: "WHO's copyright, generally CC BY-NC-SA 3.0 IGO",
  commercialUse: "unclear",
});

export const WHO_COVERAGE =
  "WHO reports only outbreaks of international concern. One whose title names no country is not found by place";

const news: Endpoint = { id: "news", baseUrl: "https://www.who.int/api/news/diseaseoutbreaknews" };

const Envelope = z.object({ value: z.array(z.unknown()) });
const Row = z.object({
  Id: z.string().min(1),
  Title: maybeTitle,
  OverrideTitle: maybeTitle,
  UseOverrideTitle: z.boolean().nullish(),
  PublicationDateAndTime: utcTime,
  UrlName: z.string().min(1),
});

// Summaries are not asked for: they are WHO's copyright, and can describe single patients.
const query = {
  sf_culture: "en",
  $orderby: "PublicationDateAndTime desc",
  $top: 100,
  $select: Object.keys(Row.shape).join(),
};

function reportOf(row: z.infer<typeof Row>): OutbreakReport {
  const title = (row.UseOverrideTitle && row.OverrideTitle) || row.Title;
  if (!title) throw new Error("a report with no title");
  return create(OutbreakReportSchema, {
    id: row.Id,
    title: title.replace(/\s+/g, " "),
    publishedAt: BigInt(row.PublicationDateAndTime),
    url: `${whoOutbreaks.url}/item/${encodeURIComponent(row.UrlName)}`,
  });
}

export const outbreakPosition = ({ lastReportedAt, id }: DiseaseOutbreak): Position => newestFirst(lastReportedAt, id);

export const diseaseOutbreaks = defineFeed<null, DiseaseOutbreak[]>({
  id: "who-outbreaks/outbreaks",
  provider: whoOutbreaks,
  // The ids rest on the last value.
  archived: true,
  freshForMs: () => 3 * HOUR_MS,
  maxContentAgeMs: () => 90 * DAY_MS,
  outageIfEmpty: { items: "reports" },
  plausible: { read: [3, 100] },
  probe: () => null,
  async load(_key, io) {
    const records = await readRecords((await io.json({ endpoint: news, query }, Envelope)).value, Row, reportOf);
    return {
      ...records,
      value: sortedBy(outbreaksOf(records.value, io.previous ?? []), outbreakPosition),
      dataAtMs: newest(records.value, ({ publishedAt }) => publishedAt),
      note: WHO_COVERAGE,
    };
  },
});

export default {
  provider: whoOutbreaks,
  feeds: [diseaseOutbreaks],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
