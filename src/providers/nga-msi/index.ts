import { sum } from "../../base/numbers.js";
import { sortedBy } from "../../base/order.js";
import { DAY_MS, HOUR_MS, isoDate, SECOND_MS } from "../../base/time.js";
import { defineFeed, type FeedIo } from "../../feeds/feed.js";
import { newest } from "../../feeds/records.js";
import type { Notice } from "../../models/navigational-warnings.js";
import { ALL_SERIES, noticePosition, type Series } from "../../models/navigational-warnings.js";
import { asFailure, Failure } from "../../upstream/failure.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { UpstreamRequest } from "../../upstream/request.js";
import type { ProviderModule } from "../module.js";
import { type Memorandum, SERIES_FILES, splitMemorandum } from "./memorandum.js";
import { sortMessages, unreadPartsOf } from "./message.js";

export const ngaMsi = defineProvider({
  id: "nga-msi",
  name: "NGA Maritime Safety Information",
  url: "https://msi.nga.mil",
  attribution: "U.S. National Geospatial-Intelligence Agency. Not for navigation",
  licence: "US public domain",
  commercialUse: "allowed",
});

// NGA's JSON list of warnings has not been updated since May 2024, so the daily memoranda are read.
const limits = { timeoutMs: 20 * SECOND_MS, maxBytes: 2 ** 20, concurrency: 5 };
const publications: Endpoint = {
  id: "publications",
  baseUrl: "https://msi.nga.mil/api/publications/download",
  ...limits,
};
const maintenance: Endpoint = { id: "maintenance", baseUrl: "https://msi.nga.mil/apology_objects/", ...limits };

const MAX_NAMED = 5;
const OUT_OF_DATE_MS = 7 * DAY_MS;

interface SeriesLoad {
  notices: Notice[];
  read: number;
  dropped: number;
  failure?: Failure;
  lack?: string;
}

async function fetchMemorandum(series: Series, io: FeedIo): Promise<Memorandum> {
  const file = SERIES_FILES[series];
  const from = (request: UpstreamRequest): Promise<Memorandum> =>
    io.fetch(request, async (reply) => splitMemorandum(await reply.text(), series, io.nowMs));
  try {
    return await from({ endpoint: publications, query: { type: "view", key: `16694640/SFH00000/${file}` } });
  } catch (error) {
    if (asFailure(error).kind === "rate_limited") throw error;
    // While its API is down for maintenance, which can last weeks, NGA serves the same files here.
    return from({ endpoint: maintenance, path: file }).catch(() => Promise.reject(error));
  }
}

async function loadSeries(series: Series, io: FeedIo<Notice[]>): Promise<SeriesLoad> {
  try {
    const { asOfMs, messages } = await fetchMemorandum(series, io);
    const { notices, leftOut } = sortMessages(messages, asOfMs);
    const dropped = leftOut.filter(({ why }) => why === "unreadable").length;
    if (dropped * 2 > messages.length)
      throw new Failure("unreadable", `${dropped} of ${messages.length} messages were unreadable`);
    const lack =
      io.nowMs - asOfMs > OUT_OF_DATE_MS ? `${series} has not been updated since ${isoDate(asOfMs)}` : undefined;
    return { notices, read: messages.length - dropped, dropped, lack };
  } catch (error) {
    const failure = asFailure(error);
    const notices =
      io.previous?.filter((old) => old.series === series && io.nowMs - old.listedAtMs < 30 * DAY_MS) ?? [];
    const instead = notices[0] ? `is as of ${isoDate(notices[0].listedAtMs)}` : "is missing";
    return { notices, read: 0, dropped: 0, failure, lack: `${series} ${instead}: ${failure.message}` };
  }
}

function noteOn(notices: readonly Notice[]): string {
  const coverage = "Complete for NAVAREA IV and XII; a selection elsewhere";
  const unread = notices.flatMap(unreadPartsOf);
  if (unread.length === 0) return coverage;
  const more = unread.length > MAX_NAMED ? ` and ${unread.length - MAX_NAMED} more` : "";
  return `${coverage}. Unreadable, and so only in the text: ${unread.slice(0, MAX_NAMED).join(", ")}${more}`;
}

/** All five series, in the order of `noticePosition`. Some notices may have expired: check `isInForce`. */
export const ngaWarnings = defineFeed<null, Notice[]>({
  id: "nga-msi/warnings",
  provider: ngaMsi,
  freshForMs: () => HOUR_MS,
  maxContentAgeMs: () => 14 * DAY_MS,
  plausible: { read: [100, 3000] },
  probe: () => null,
  async load(_, io) {
    const loads = await Promise.all(ALL_SERIES.map((series) => loadSeries(series, io)));
    if (loads.every(({ failure }) => failure)) throw loads[0]?.failure;
    const value = sortedBy(
      loads.flatMap(({ notices }) => notices),
      noticePosition,
    );
    return {
      value,
      read: sum(loads.map(({ read }) => read)),
      dropped: sum(loads.map(({ dropped }) => dropped)),
      dataAtMs: newest(value, ({ warning }) => warning.issuedAt),
      note: noteOn(value),
      partial: loads.flatMap(({ lack }) => lack ?? []).join("; ") || undefined,
    };
  },
});

export default { provider: ngaMsi, feeds: [ngaWarnings], sample: () => import("./sample.js") } satisfies ProviderModule;
