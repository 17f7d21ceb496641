import { z } from "zod";
import type { GeorefViolenceEvent } from "../../../gen/worldmon/conflict/v1/conflict_pb.js";
import { credential } from "../../base/settings.js";
import { DAY_MS, isoDate, SECOND_MS } from "../../base/time.js";
import { csvRows } from "../../feeds/csv.js";
import { defineFeed } from "../../feeds/feed.js";
import { newest } from "../../feeds/records.js";
import { type TimeWindow, type WindowRecords, windowAt } from "../../models/time-windows.js";
import { Failure } from "../../upstream/failure.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import { COLUMNS, readEvents } from "./rows.js";

export const ucdpToken = credential(
  "UCDP_ACCESS_TOKEN",
  "A free token for UCDP's API, for its final records back to 1989.",
  "https://ucdp.uu.se/apidocs/",
);

export const ucdp = defineProvider({
  id: "ucdp",
  name: "Uppsala Conflict Data Program",
  url: "https://ucdp.uu.se",
  attribution:
    "UCDP Georeferenced Event Dataset (Sundberg and Melander 2013) and Candidate Events Dataset (Hegre, Croicu, Eck and Högbladh 2020)",
  licence: "CC BY 4.0",
  commercialUse: "allowed",
  settings: [ucdpToken],
  quotas: () => [{ calls: 5000, perMs: DAY_MS }],
});

const files: Endpoint = {
  id: "files",
  baseUrl: "https://ucdp.uu.se/downloads/candidateged/",
  timeoutMs: 60 * SECOND_MS,
};
const api: Endpoint = {
  id: "api",
  baseUrl: "https://ucdpapi.pcr.uu.se/api/gedevents/",
  timeoutMs: 120 * SECOND_MS,
  // It is reported to answer 400 after about 40 quick requests.
  minIntervalMs: SECOND_MS,
  concurrency: 2,
};

/** Months are numbered from January of the year 0, so that they can be counted across a year's end. */
export function monthAt(ms: number): number {
  const date = new Date(ms);
  return date.getUTCFullYear() * 12 + date.getUTCMonth();
}

export const monthStartMs = (month: number): number => Date.UTC(Math.floor(month / 12), month % 12);
export const monthlyVersion = (month: number): string => `${Math.floor(month / 12) % 100}.0.${(month % 12) + 1}`;

/** The final release comes out around June, and ends with the year before. */
export function finalRelease(nowMs: number): { version: string; endMs: number } {
  const year = Math.floor((monthAt(nowMs) - 6) / 12);
  return { version: `${year % 100}.1`, endMs: Date.UTC(year, 0) };
}

/** One month's candidate events, newest first; null while it is not published. */
export const ucdpMonthly = defineFeed<number, GeorefViolenceEvent[] | null>({
  id: "ucdp/monthly",
  provider: ucdp,
  keepForMs: 120 * DAY_MS,
  freshForMs: (month, fetchedAtMs) => (monthAt(fetchedAtMs) - month > 3 ? 14 * DAY_MS : DAY_MS),
  label: (month) => `release ${monthlyVersion(month)}`,
  plausible: { read: [0, 20_000] },
  probe: (nowMs) => monthAt(nowMs) - 2,
  load(month, io) {
    const version = monthlyVersion(month);
    const request = { endpoint: files, path: `GEDEvent_v${version.replaceAll(".", "_")}.csv`, accept: [404], cost: 0 };
    return io.fetch(request, async (reply) => {
      if (reply.status === 404 && io.previous) throw new Failure("refused", "no longer has the file", { status: 404 });
      if (reply.status === 404) return { value: null, read: 0 };
      const records = await readEvents(csvRows(reply.chunks, COLUMNS), version);
      if (records.read + records.dropped === 0) throw new Failure("unreadable", "answered with no events");
      return { ...records, dataAtMs: newest(records.value, ({ dateEnd }) => dateEnd) };
    });
  },
});

export interface FinalWindow extends TimeWindow {
  version: string;
  /** Gleditsch-Ward numbers; none for the world. */
  states: number[];
}

const Page = z.object({ TotalPages: z.int(), Result: z.array(z.unknown()) });
const MAX_PAGES = 8;

/** The final release's events whose last day lies in a window. */
export const ucdpFinal = defineFeed<FinalWindow, WindowRecords<GeorefViolenceEvent>>({
  id: "ucdp/final",
  provider: ucdp,
  needs: [ucdpToken],
  lookup: true,
  quotaShare: 0.9,
  freshForMs: () => 30 * DAY_MS,
  label: ({ startMs, endMs }) => `${isoDate(startMs)} to ${isoDate(endMs - 1)}`,
  plausible: { read: [50, 20_000] },
  probe(nowMs) {
    const { version, endMs } = finalRelease(nowMs);
    return { ...windowAt(endMs - 30 * DAY_MS, 8 * DAY_MS, nowMs), version, states: [] };
  },
  async load({ startMs, endMs, version, states }, io) {
    const filters = { StartDate: isoDate(startMs), EndDate: isoDate(endMs - 1), Country: states.join() || undefined };
    const headers = { "x-ucdp-access-token": io.settings.get(ucdpToken) };
    const rows: unknown[] = [];
    let pages = 1;
    for (let page = 0; page < pages && pages <= MAX_PAGES; page++) {
      const reply = await io.json(
        { endpoint: api, path: version, query: { pagesize: 1000, page, ...filters }, headers },
        Page,
      );
      rows.push(...reply.Result);
      pages = reply.TotalPages;
    }
    // No week since 1989 has been without an event somewhere, and this is how an unpublished version can answer.
    if (
      rows.length === 0 &&
      states.length === 0 &&
      endMs - startMs >= 7 * DAY_MS &&
      isCovered(startMs, endMs, version)
    ) {
      throw new Failure("unreadable", `has no events in release ${version}, which may not be out yet`);
    }
    const { value, read, dropped } = await readEvents(rows, version);
    const records = value.filter(({ dateEnd }) => dateEnd >= startMs && dateEnd < endMs);
    return {
      value: { records, capped: pages > MAX_PAGES },
      read,
      dropped,
      dataAtMs: newest(records, ({ dateEnd }) => dateEnd),
    };
  },
});

export const UCDP_STARTS_AT_MS = Date.UTC(1989, 0);

function isCovered(startMs: number, endMs: number, version: string): boolean {
  return startMs >= UCDP_STARTS_AT_MS && endMs <= Date.UTC(2000 + Number.parseInt(version, 10), 0);
}
