import {
  type GeorefViolenceEvent,
  type ListGeorefEventsRequest,
  ArmedConflictEvent_Precision as Precision,
} from "../../../gen/worldmon/conflict/v1/conflict_pb.js";
import { indexAfter, sortedBy } from "../../base/order.js";
import { DAY_MS, isoDate } from "../../base/time.js";
import { type MonthlyRelease, readNewestRelease } from "../../datasets/ucdp-releases.js";
import { derivedFrom } from "../../feeds/derived.js";
import { boxOf } from "../../geo/box.js";
import { inBoxOrCountry } from "../../geo/country-box.js";
import { numbersOf } from "../../providers/ucdp/countries.js";
import {
  finalRelease,
  monthAt,
  monthlyVersion,
  monthStartMs,
  UCDP_STARTS_AT_MS,
  ucdp,
  ucdpFinal,
  ucdpMonthly,
  ucdpToken,
} from "../../providers/ucdp/releases.js";
import { georefPosition } from "../../providers/ucdp/rows.js";
import { countriesOf, inCountries } from "../../reference/country-filter.js";
import type { RequestContext } from "../../request/context.js";
import type { Deps } from "../../request/domain.js";
import { type Page, pageOf } from "../../request/pages.js";
import { endOfDay, overlaps, type Range, rangeOf } from "../../request/range.js";
import { pageTimeline } from "../../request/timeline.js";
import { Failure } from "../../upstream/failure.js";

type Event = GeorefViolenceEvent;
type Filter = (event: Event) => boolean;

const DEFAULT_SPAN_MS = 30 * DAY_MS;
const KEYLESS_MONTHS = 18;
/** The API selects by an event's last day, so it is read this far past the range for events that began inside it. */
const MAX_EVENT_SPAN_MS = 31 * DAY_MS;

const idsOf = derivedFrom(([events]: [readonly Event[]]) => new Set(events.map(({ id }) => id)));

/** Reads every release from `fromMonth` on, as a later one can revise an earlier one's events. */
async function pageMonthly(
  context: RequestContext,
  newest: MonthlyRelease,
  fromMonth: number,
  keep: Filter,
): Promise<Page<Event>> {
  const months = Array.from({ length: Math.max(newest.month - fromMonth, 0) }, (_, back) => newest.month - 1 - back);
  const releases = [newest.events];
  const readings = await Promise.all(months.map((month) => context.read(ucdpMonthly, month)));
  for (const [index, { value }] of readings.entries()) {
    if (value) releases.push(value);
    if (value === null)
      context.report(ucdp, { partial: `Release ${monthlyVersion(months[index] as number)} was not found` });
  }
  const { size, cursor } = context.paging;
  const candidates = releases.flatMap((events, age) => {
    const revisions = releases.slice(0, age).map((release) => idsOf([release]));
    const found: Event[] = [];
    const first = cursor ? indexAfter(events, georefPosition, cursor.after) : 0;
    for (let index = first; index < events.length && found.length <= size; index++) {
      const event = events[index] as Event;
      if (keep(event) && !revisions.some((ids) => ids.has(event.id))) found.push(event);
    }
    return found;
  });
  const items = sortedBy(candidates, georefPosition).slice(0, size);
  const next = candidates.length > size ? { after: georefPosition(items[size - 1] as Event) } : undefined;
  return pageOf(context, items, next);
}

function pageFinal(context: RequestContext, range: Range, countries: string[], keep: Filter): Promise<Page<Event>> {
  const { version, endMs } = finalRelease(context.nowMs);
  // Several countries read the whole world, so that each list of them does not fetch its own copy.
  const states = numbersOf(countries.length === 1 ? (countries[0] as string) : "");
  context.note(ucdp, `Final release ${version}, which covers ${isoDate(UCDP_STARTS_AT_MS)} to ${isoDate(endMs - 1)}`);
  return pageTimeline(context, {
    provider: ucdp,
    range: {
      startMs: Math.max(range.startMs, UCDP_STARTS_AT_MS),
      endMs: Math.min(range.endMs + MAX_EVENT_SPAN_MS, endMs - 1),
    },
    windowMs: (states.length > 0 ? 128 : 16) * DAY_MS,
    read: (window, options) => context.read(ucdpFinal, { ...window, version, states }, options),
    positionOf: georefPosition,
    keep,
  });
}

/** Paging reads the monthly releases first, and then the final one for the years that it covers. */
export async function pageGeorefEvents(
  request: ListGeorefEventsRequest,
  context: RequestContext,
  { settings }: Deps,
): Promise<Page<Event>> {
  const { start, end } = request;
  const box = boxOf(request);
  const hasToken = settings.get(ucdpToken) !== undefined;
  const monthlyFromMs = hasToken
    ? finalRelease(context.nowMs).endMs
    : monthStartMs(monthAt(context.nowMs) - KEYLESS_MONTHS);
  const needsToken = `events before ${isoDate(monthlyFromMs)} need ${ucdpToken.name}`;
  const within =
    (range: Range): Filter =>
    (event) =>
      overlaps(range, event.dateStart, endOfDay(event.dateEnd)) &&
      inCountries(request, event.country) &&
      inBoxOrCountry(box, event.location, event.precision === Precision.COUNTRY ? event.country : undefined);

  const isDefault = start === undefined && end === undefined;
  const cursorMs = context.paging.cursor ? -context.paging.cursor.after[0] : Number.POSITIVE_INFINITY;
  if ((end !== undefined && end < monthlyFromMs) || (hasToken && !isDefault && cursorMs < monthlyFromMs)) {
    const range = rangeOf(request, context.nowMs, DEFAULT_SPAN_MS);
    if (hasToken) return pageFinal(context, range, countriesOf(request), within(range));
    context.report(ucdp, { failure: new Failure("not_configured", needsToken) });
    throw context.toUnavailableError();
  }

  const newest = await readNewestRelease(context);
  if (!newest) throw context.toUnavailableError();
  const newestMs = Number(newest.events[0]?.dateEnd);
  const untilMs = monthStartMs(newest.month + 1) - 1;
  const range = isDefault
    ? { startMs: monthStartMs(Math.min(monthAt(newestMs), newest.month)), endMs: Math.max(newestMs, untilMs) }
    : rangeOf(request, untilMs, DEFAULT_SPAN_MS);
  context.note(
    ucdp,
    `Provisional monthly releases, of which the newest, ${monthlyVersion(newest.month)}, ends on ${isoDate(untilMs)}`,
  );
  const reachesFinal = !isDefault && range.startMs < monthlyFromMs;
  const isInRange = within(range);
  const fromMonth = isDefault ? newest.month : monthAt(Math.min(Math.max(range.startMs, monthlyFromMs), untilMs));
  const page = await pageMonthly(
    context,
    newest,
    fromMonth,
    (event) => isInRange(event) && (!reachesFinal || event.dateEnd >= monthlyFromMs),
  );
  if (reachesFinal && !hasToken) context.report(ucdp, { partial: needsToken });
  const continuesInFinal = reachesFinal && hasToken && !page.pagination.hasMore;
  return continuesInFinal ? pageOf(context, page.items, { after: [-(monthlyFromMs - 1), ""] }) : page;
}
