import { create } from "@bufbuild/protobuf";
import {
  type BattleForceSummary,
  BattleForceSummarySchema,
  type FleetReport,
  FleetReportSchema,
} from "../../../gen/worldmon/military/v1/fleet_pb.js";
import { quoted } from "../../base/errors.js";
import { addTo } from "../../base/maps.js";
import { spellDate } from "../../base/months.js";
import { parseUtc } from "../../base/time.js";
import { resolveGroups } from "./groups.js";
import { layoutOf } from "./lines.js";
import { labelPointOf } from "./regions.js";
import { Sections } from "./sections.js";

export interface Article {
  url: string;
  title: string;
  /** YYYY-MM-DD. */
  date: string;
  html: string;
}

const MAX_WARNINGS = 50;

/** The as-of date in a tracker's title, as YYYY-MM-DD. Undefined for any other article. */
export function trackerDateOf(title: string): string | undefined {
  const [, month = "", day = "", year = ""] =
    /\bFleet and Marine Tracker:? ([a-z]{3})[a-z]{0,6}\.? (\d{1,2}),? (\d{4})\b/i.exec(title) ?? [];
  const date = spellDate(year, month, day);
  return parseUtc(date) === undefined ? undefined : date;
}

/** Takes names and numbers from the article, and none of its sentences, which are its publisher's. */
export async function readArticle({ url, title, date, html }: Article): Promise<FleetReport> {
  const { lines, rows, isCutShort } = await layoutOf(html);
  const sections = new Sections();
  for (const line of lines) sections.read(line);
  const vessels = [...sections.vessels.values()];
  const countByRegion = new Map<string, number>();
  for (const { region } of vessels) addTo(countByRegion, region, 1);
  const regions = [...sections.regions].map((name) => ({
    name,
    approximateLocation: labelPointOf(name),
    vesselCount: countByRegion.get(name),
  }));
  const summary = summaryOf(rows);
  const isWhole = summary && ![summary.totalShips, summary.deployed, summary.underway].includes(undefined);
  const warnings = [
    ...(isCutShort ? ["A figure is never closed, so the rest of the article was not read."] : []),
    ...(isWhole ? [] : ["Not all of the battle force totals could be read."]),
    ...sections.warnings(),
    ...regions.flatMap(({ name, approximateLocation }) =>
      approximateLocation ? [] : `No place is known for ${quoted(name)}.`,
    ),
  ];
  const unlisted = warnings.length - MAX_WARNINGS;
  return create(FleetReportSchema, {
    articleUrl: url,
    articleDate: date,
    articleTitle: title,
    battleForceSummary: summary,
    vessels,
    strikeGroups: resolveGroups(sections.groups, vessels),
    regions,
    parsingWarnings: unlisted > 0 ? [...warnings.slice(0, MAX_WARNINGS), `And ${unlisted} more.`] : warnings,
  });
}

/** Each total is the number that begins the cell under its heading. */
function summaryOf(rows: readonly string[][]): BattleForceSummary | undefined {
  const index = rows.findIndex((row) => row.some((cell) => /^total battle force\b/i.test(cell)));
  const [headings, cells] = [rows[index], rows[index + 1]];
  if (!headings || !cells) return undefined;
  const under = (heading: RegExp): number | undefined => {
    const digits = /^\d{1,4}\b/.exec(cells[headings.findIndex((cell) => heading.test(cell))] ?? "")?.[0];
    return digits ? Number(digits) : undefined;
  };
  return create(BattleForceSummarySchema, {
    totalShips: under(/^total battle force\b/i),
    deployed: under(/^deployed$/i),
    underway: under(/^underway$/i),
  });
}
