import { spellDate } from "../base/months.js";
import { parseUtc } from "../base/time.js";

const RFC_822 =
  /^(?:\p{L}+\.?, ?)?(\d\d?) (\p{L}+)\.? (\d{4})(?: (\d\d:\d\d(?::\d\d)?) ?([+-]\d\d:?\d\d|[A-Z]{1,3}))?$/u;

const OFFSET_BY_ZONE: Readonly<Record<string, string>> = {
  GMT: "Z",
  UT: "Z",
  UTC: "Z",
  EDT: "-04",
  EST: "-05",
  CDT: "-05",
  CST: "-06",
  MDT: "-06",
  MST: "-07",
  PDT: "-07",
  PST: "-08",
};

/**
 * A time as RSS (RFC 822) or Atom (ISO 8601) writes it, in epoch milliseconds. The month may be in English or in
 * `language`. A date alone is the start of its UTC day.
 */
export function parseFeedTime(text: string, language = "en"): number | undefined {
  const [, day, month = "", year = "", time = "00:00", zone = "Z"] = RFC_822.exec(text.trim()) ?? [];
  if (!day) return parseUtc(text);
  const on = (monthName: string): number | undefined =>
    parseUtc(`${spellDate(year, monthName, day)}T${time}${OFFSET_BY_ZONE[zone] ?? zone}`);
  return on(month) ?? on(inEnglish(month, language));
}

function inEnglish(monthName: string, language: string): string {
  const { format } = new Intl.DateTimeFormat(language, { month: "short", timeZone: "UTC" });
  const month = Array.from({ length: 12 }, (_, index) => new Date(Date.UTC(2000, index))).find(
    (date) => format(date).replace(".", "").toLowerCase() === monthName.toLowerCase(),
  );
  return month?.toLocaleString("en", { month: "short", timeZone: "UTC" }) ?? "";
}
