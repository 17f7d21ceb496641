import { spellDate } from "../../base/months.js";
import { DAY_MS, floorTo, HOUR_MS, MINUTE_MS, parseUtc } from "../../base/time.js";

const HOURS_BEHIND_UTC = new Map(
  Object.entries({
    UTC: 0,
    GMT: 0,
    AST: 4,
    EDT: 4,
    EST: 5,
    CDT: 5,
    CST: 6,
    MDT: 6,
    MST: 7,
    PDT: 7,
    PST: 8,
    AKDT: 8,
    AKST: 9,
    HST: 10,
  }),
);
/** A ground stop can stay listed for a while after its end, which must not be read as tomorrow's. */
const OVERRUN_MS = 6 * HOUR_MS;

const DURATION = /^(?:(\d{1,3}) hours?)?(?:(?:^|,? | and )(\d{1,4}) minutes?)?\.?$/i;

const tidy = (text: string): string => text.replace(/\s+/g, " ").trim();

/** Reads "56 minutes", "1 hour" or "2 hours and 14 minutes". Anything else is undefined. */
export function minutesIn(text: string): number | undefined {
  const [, hours, minutes] = DURATION.exec(tidy(text)) ?? [];
  return hours || minutes ? Number(hours ?? 0) * 60 + Number(minutes ?? 0) : undefined;
}

/** Reads "Mon Oct 5 20:22:48 2026 GMT". */
export function reportTime(text: string): number | undefined {
  const [, month = "", day = "", time, year = ""] =
    /^\w{3} (\w{3}) (\d\d?) (\d\d:\d\d:\d\d) (\d{4}) (?:GMT|UTC)$/.exec(tidy(text)) ?? [];
  return parseUtc(`${spellDate(year, month, day)}T${time}`);
}

/** Reads "5:00 pm EDT", which has no date, as the occurrence that suits a report made at `reportedAtMs`. */
export function clockTime(text: string, reportedAtMs: number): number | undefined {
  const [, hour, minute, half = "", zone = ""] =
    /^(0?[1-9]|1[0-2]):([0-5]\d) ?([ap])m ([a-z]{3,4})\.?$/i.exec(tidy(text)) ?? [];
  const hoursBehind = HOURS_BEHIND_UTC.get(zone.toUpperCase());
  if (hoursBehind === undefined) return undefined;
  const hours = (Number(hour) % 12) + (half.toLowerCase() === "p" ? 12 : 0) + hoursBehind;
  const earliestMs = reportedAtMs - OVERRUN_MS;
  const candidateMs = floorTo(earliestMs, DAY_MS) + ((hours * HOUR_MS + Number(minute) * MINUTE_MS) % DAY_MS);
  return candidateMs < earliestMs ? candidateMs + DAY_MS : candidateMs;
}

export interface Notice {
  effect: "closed" | "scheduled" | "restricted";
  startsAtMs: number | undefined;
  endsAtMs: number | undefined;
}

/** Reads a NOTAM from the list of closures, most of which close the airport only to some class of aircraft. */
export function readNotice(text: string, atMs: number): Notice {
  const notam = tidy(text).toUpperCase();
  // The reply's own start and end have no year, so the notice's are used.
  const [, start = "", end = ""] = /\b(\d{10})-(\d{10}|PERM)(?: ?EST)?\.?$/.exec(notam) ?? [];
  const [startsAtMs, endsAtMs] = [notamTime(start), notamTime(end)];
  if (isRestriction(notam)) return { effect: "restricted", startsAtMs, endsAtMs };
  const isClosed = (startsAtMs ?? atMs) <= atMs && isWithinHours(notam, atMs);
  return { effect: isClosed ? "closed" : "scheduled", startsAtMs, endsAtMs };
}

/** Tells a closure to all from one to a class of aircraft: "TO ALL ACFT" is not a class, but "TO ALL TRANSIENT ACFT" and "TO ALL ACFT OVER 12500LB" are. */
const TO_EVERYONE =
  /^TO (?:ALL(?: (?:AIR )?(?:ACFT|AIRCRAFT|TFC|TRAFFIC|OPS|OPERATIONS|FLTS?|FLIGHTS|USERS|ARRS? AND DEPS?))?|ACFT|AIRCRAFT)(?: ?[.,]|$| (?:DLY|DUE|FOR|UFN|MON|TUE|WED|THU|FRI|SAT|SUN|\d{4,10}-)(?![A-Z]))/;
const AIRLINES = /\b(?:SKED|SCHEDULED|AIR ?CARRIERS?|ACR|AIRLINES?|COMMERCIAL|PART ?121)\b/;
const UNSCHEDULED =
  /\b(?:NON[ -]?|UN)(?:SKED|SCHEDULED|COMMERCIAL|AIR ?CARRIERS?)(?: (?:AIR ?CARRIERS?|ACR|COMMERCIAL))?\b/g;

/** True when only some class of aircraft is barred, or when airlines are excepted. An exception for a few leaves it closed. */
function isRestriction(notam: string): boolean {
  const [barred = "", ...exceptions] = notam.split(/ \(?(?:EXC|EXCEPT|EXCP)\b/);
  const [, whom] = /\b(?:CLSD|CLOSED) (TO\b.*)/.exec(barred) ?? [];
  if (whom && !TO_EVERYONE.test(whom)) return true;
  // Contact details and the reason for the closure are not part of the exception.
  return exceptions.some((words) => AIRLINES.test(words.replace(/\b(?:CTC|DUE)\b.*/, "").replace(UNSCHEDULED, "")));
}

function notamTime(digits: string): number | undefined {
  return parseUtc(digits.replace(/^(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)$/, "20$1-$2-$3T$4:$5"));
}

/** Also false for schedules by weekday, sunrise or sunset, which are not parsed. */
function isWithinHours(notam: string, atMs: number): boolean {
  const daily = /\bDLY((?: \d{4}-\d{4}\b){1,6})/.exec(notam)?.[1];
  if (!daily) return !/\b(?:DLY|MON|TUE|WED|THU|FRI|SAT|SUN) (?:\d{4}|SR|SS)-/.test(notam);
  const now = new Date(atMs).toISOString().slice(11, 16).replace(":", "");
  return Array.from(daily.matchAll(/(\d{4})-(\d{4})/g)).some(([, from = "", to = ""]) =>
    from <= to ? now >= from && now < to : now >= from || now < to,
  );
}
