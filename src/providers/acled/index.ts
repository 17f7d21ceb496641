import { create } from "@bufbuild/protobuf";
import { z } from "zod";
import {
  type ArmedConflictEvent,
  ArmedConflictEventSchema,
  ArmedConflictEvent_Confidence as Confidence,
  ArmedConflictEvent_Precision as Precision,
  type UnrestEvent,
  UnrestEventSchema,
} from "../../../gen/worldmon/conflict/v1/conflict_pb.js";
import { newestFirst, type Position, sortedBy } from "../../base/order.js";
import { credential } from "../../base/settings.js";
import { DAY_MS, HOUR_MS, isoDate, SECOND_MS } from "../../base/time.js";
import { defineFeed, type Feed, type FeedIo } from "../../feeds/feed.js";
import { latitude, longitude, maybeNumber, maybeText, newest, readRecords, utcTime } from "../../feeds/records.js";
import { reportedPoint } from "../../geo/geometry.js";
import { type ConflictEvent, type ConflictFields, researchedTitle } from "../../models/conflict-event.js";
import { isOldWindow, type TimeWindow, type WindowRecords, windowAt } from "../../models/time-windows.js";
import { countryByCode, countryByName } from "../../reference/countries.js";
import { Failure } from "../../upstream/failure.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

const SIGN_UP = "https://acleddata.com/user/register";
const email = credential(
  "ACLED_EMAIL",
  "The address of a myACLED account with API access, for armed events with deaths.",
  SIGN_UP,
);
const password = credential("ACLED_PASSWORD", "That account's password.", SIGN_UP);

export const acled = defineProvider({
  id: "acled",
  name: "ACLED",
  url: "https://acleddata.com",
  attribution: "Armed Conflict Location & Event Data (ACLED), acleddata.com",
  licence: "ACLED's end user licence: non-commercial, and passing its events on to others needs its permission",
  commercialUse: "forbidden",
  settings: [email, password],
});

const tokens: Endpoint = { id: "token", baseUrl: "https://acleddata.com/oauth/token" };
const events: Endpoint = {
  id: "events",
  baseUrl: "https://acleddata.com/api/acled/read",
  timeoutMs: 60 * SECOND_MS,
  concurrency: 2,
};

const ARMED_TYPES = ["Battles", "Explosions/Remote violence", "Violence against civilians"];
const UNREST_TYPES = ["Protests", "Riots"];
const PRECISIONS = [undefined, Precision.LOCALITY, Precision.LOCALITY, Precision.REGION];
const MAX_PAGES = 8;

const Reply = z.object({
  success: z.literal(true).optional(),
  data: z.array(z.unknown()),
  next_cursor: maybeNumber,
  data_query_restrictions: z.object({ date_recency: z.object({ date: utcTime }).optional() }).catch({}),
});
const Row = z.object({
  event_id_cnty: z.string().min(1),
  event_date: utcTime,
  event_type: z.string(),
  iso: maybeNumber,
  country: maybeText,
  admin1: maybeText,
  location: maybeText,
  latitude,
  longitude,
  geo_precision: maybeNumber,
  actor1: maybeText,
  actor2: maybeText,
  source: maybeText,
  fatalities: maybeNumber.pipe(z.int32().nonnegative().optional()),
});

function fieldsOf(row: z.infer<typeof Row>): ConflictFields {
  // Kosovo has no ISO number.
  const country = countryByCode(String(row.iso)) ?? countryByName(row.country);
  return {
    title: researchedTitle(row.event_type, row.location, country?.name ?? "", row.fatalities),
    id: row.event_id_cnty,
    eventType: row.event_type,
    country: country?.alpha2,
    countryName: country?.name,
    location: reportedPoint(row.latitude, row.longitude),
    locationName: row.location,
    precision: PRECISIONS[row.geo_precision ?? 0],
    occurredAt: BigInt(row.event_date),
    dateOnly: true,
    fatalities: row.fatalities,
    actors: [row.actor1, row.actor2].filter(Boolean),
    source: row.source,
    admin1: row.admin1,
    confidence: Confidence.HIGH,
  };
}

export const conflictPosition = (event: ConflictEvent): Position => newestFirst(event.occurredAt, event.id);

export interface AcledWindow extends TimeWindow {
  /** An ISO numeric code, for long searches of one country. */
  iso?: number | undefined;
}

export interface AcledEvents<Item> extends WindowRecords<Item> {
  /** The newest day that an embargoed account may see. Later days come back empty, whatever happened on them. */
  lastVisibleDayMs: number | undefined;
}

function fetchPage(
  { startMs, endMs, iso }: AcledWindow,
  types: readonly string[],
  cursor: number,
  io: FeedIo,
): Promise<z.infer<typeof Reply>> {
  const form = {
    username: io.settings.get(email) ?? "",
    password: io.settings.get(password) ?? "",
    grant_type: "password",
    client_id: "acled",
    scope: "authenticated",
  };
  const query = {
    _format: "json",
    event_date: `${isoDate(startMs)}|${isoDate(endMs - 1)}`,
    event_date_where: "BETWEEN",
    event_type: types.join("|"),
    iso,
    fields: Object.keys(Row.shape).join("|"),
    limit: 5000,
    cursor,
  };
  return io.json({ endpoint: events, query, bearer: { endpoint: tokens, form } }, Reply);
}

export type AcledFeed<Item> = Feed<AcledWindow, AcledEvents<Item>>;

function feedOf<Item extends ConflictEvent>(
  id: string,
  types: readonly string[],
  toRecord: (fields: ConflictFields) => Item,
): AcledFeed<Item> {
  const toEvent = (row: z.infer<typeof Row>): Item | undefined =>
    types.includes(row.event_type) ? toRecord(fieldsOf(row)) : undefined;
  return defineFeed<AcledWindow, AcledEvents<Item>>({
    id,
    provider: acled,
    needs: [email, password],
    // ACLED publishes weekly, and seldom revises old events.
    freshForMs: ({ endMs }, fetchedAtMs) => (fetchedAtMs - endMs > 60 * DAY_MS ? 7 * DAY_MS : 6 * HOUR_MS),
    label: ({ startMs, endMs }) => `${isoDate(startMs)} to ${isoDate(endMs - 1)}`,
    isLookupKey: (window, nowMs) => window.iso !== undefined || isOldWindow(window, nowMs),
    plausible: { read: [1000, 50_000] },
    probe: (nowMs) => windowAt(nowMs - 20 * DAY_MS, 8 * DAY_MS, nowMs),
    async load(window, io) {
      const rows: unknown[] = [];
      const cursors = new Set<number>();
      let lastVisibleDayMs: number | undefined;
      let cursor: number | undefined = 0;
      // A short page is not the end: only a null cursor is.
      while (cursor !== undefined && cursors.size < MAX_PAGES) {
        if (cursors.has(cursor)) throw new Failure("unreadable", "gave the same cursor twice");
        cursors.add(cursor);
        const page = await fetchPage(window, types, cursor, io);
        rows.push(...page.data);
        lastVisibleDayMs = page.data_query_restrictions.date_recency?.date;
        cursor = page.next_cursor;
      }
      const { value, read, dropped } = await readRecords(rows, Row, toEvent);
      const inWindow = value.filter(({ occurredAt }) => occurredAt >= window.startMs && occurredAt < window.endMs);
      return {
        value: { records: sortedBy(inWindow, conflictPosition), capped: cursor !== undefined, lastVisibleDayMs },
        read,
        dropped,
        dataAtMs: newest(inWindow, ({ occurredAt }) => occurredAt),
      };
    },
  });
}

export const acledEvents: AcledFeed<ArmedConflictEvent> = feedOf("acled/events", ARMED_TYPES, (fields) =>
  create(ArmedConflictEventSchema, fields),
);
export const acledUnrest: AcledFeed<UnrestEvent> = feedOf("acled/unrest", UNREST_TYPES, (fields) =>
  create(UnrestEventSchema, fields),
);

export default {
  provider: acled,
  feeds: [acledEvents, acledUnrest],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
