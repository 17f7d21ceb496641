import {
  type NavigationalWarning,
  type NavigationalWarning_Category,
  NavigationalWarning_Severity,
} from "../../gen/worldmon/maritime/v1/maritime_pb.js";
import { type Position, sortedBy } from "../base/order.js";
import type { Box } from "../geo/box.js";
import { boxTouches, distanceToFigureKm, shapeOfFigure } from "../geo/chart-figure.js";
import type { Extent } from "../geo/extent.js";
import { geometryOfExtents } from "../geo/extent.js";
import { boxRegion } from "../geo/region.js";
import { isInForce, type Notice, noticePosition } from "../models/navigational-warnings.js";
import { classifyWarning } from "../models/warning-categories.js";
import { ngaMsi, ngaWarnings } from "../providers/nga-msi/index.js";
import { readExtents } from "../providers/nga-msi/positions.js";
import type { RequestContext } from "../request/context.js";
import { type Page, pageSorted } from "../request/pages.js";
import { overlaps, type RangeRequest } from "../request/range.js";

// Maps callers' names to NGA's. NGA has used both names for the Gulf of Mexico.
const SYNONYMS: readonly (readonly [RegExp, string])[] = [
  [/ GULF OF AMERICA /g, " GULF OF MEXICO "],
  [/ ARABIAN GULF /g, " PERSIAN GULF "],
  [/ NAVAREA 4 /g, " NAVAREA IV "],
  [/ NAVAREA 12 /g, " NAVAREA XII "],
];

/** Pads words with spaces so that only whole words match: "Oman" must not match "Romania". */
function wordsOf(text: string): string {
  const words =
    text
      .normalize("NFD")
      .replace(/[\p{M}.']/gu, "")
      .toUpperCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return SYNONYMS.reduce((joined, [other, usual]) => joined.replace(other, usual), ` ${words.join(" ")} `);
}

const areaWords = new WeakMap<Notice, string>();

function isInArea(notice: Notice, words: string): boolean {
  if (!areaWords.has(notice)) areaWords.set(notice, wordsOf(notice.warning.area));
  return (areaWords.get(notice) as string).includes(words);
}

interface Description {
  warning: NavigationalWarning;
  extents: Extent[];
}

const descriptions = new WeakMap<Notice, Description>();

/** Worked out on reading, not stored, so that stored copies always follow the present rules. */
function describe(notice: Notice): Description {
  let description = descriptions.get(notice);
  if (!description) {
    const extents = readExtents(notice.subject);
    const shape = geometryOfExtents(extents);
    const geometry = shape ? JSON.stringify(shape) : "";
    const { category, severity } = classifyWarning(notice.subject);
    description = { warning: { ...notice.warning, category, severity: severity || undefined, geometry }, extents };
    descriptions.set(notice, description);
  }
  return description;
}

/** The notice's warning, with its category, severity and shape. */
export function warningOf(notice: Notice): NavigationalWarning {
  return describe(notice).warning;
}

function severityOf(notice: Notice): NavigationalWarning_Severity {
  return warningOf(notice).severity || NavigationalWarning_Severity.MINOR;
}

/** One step of severity outweighs any time of issue. */
const SEVERITY_STEP_MS = 1e14;

function worstFirstPosition(notice: Notice): Position {
  const [newest, id] = noticePosition(notice);
  return [Number(newest) - severityOf(notice) * SEVERITY_STEP_MS, id];
}

function touching(box: Box): (notice: Notice) => boolean {
  const { circle } = box;
  if (circle) {
    return (notice) =>
      describe(notice).extents.some(
        ({ figure, radiusKm }) => distanceToFigureKm(circle.centre, figure) <= circle.radiusKm + radiusKm,
      );
  }
  const region = boxRegion([box]);
  return (notice) =>
    describe(notice).extents.some(
      ({ figure, radiusKm }) =>
        boxTouches(box, figure) || (radiusKm > 0 && region.distanceKm(shapeOfFigure(figure), radiusKm) <= radiusKm),
    );
}

export interface WarningFilter extends RangeRequest {
  area?: string;
  box?: Box | undefined;
  minSeverity?: NavigationalWarning_Severity;
  category?: NavigationalWarning_Category;
  worstFirst?: boolean;
}

export async function pageWarnings(
  context: RequestContext,
  { area, box, minSeverity, category, worstFirst, start, end }: WarningFilter,
): Promise<Page<NavigationalWarning>> {
  const notices = await context.need(ngaWarnings, null);
  const words = area && wordsOf(area);
  if (words && !notices.some((notice) => isInArea(notice, words))) {
    context.note(
      ngaMsi,
      "No warning names that area. The series are NAVAREA IV, NAVAREA XII, HYDROLANT, HYDROPAC and HYDROARC",
    );
  }
  const hasRange = start !== undefined || end !== undefined;
  const range = { startMs: Number(start ?? -Infinity), endMs: Number(end ?? Infinity) };
  if (hasRange && range.startMs < context.nowMs)
    context.note(
      ngaMsi,
      "Warnings that it has since withdrawn are missing; events/list-events has those that this server saw",
    );
  const isInTime = (notice: Notice): boolean =>
    hasRange
      ? overlaps(range, notice.warning.issuedAt ?? 0, notice.warning.expiresAt)
      : isInForce(notice, context.nowMs);
  const isInBox = box && touching(box);
  const { items, pagination } = pageSorted(
    context,
    worstFirst ? sortedBy(notices, worstFirstPosition) : notices,
    worstFirst ? worstFirstPosition : noticePosition,
    (notice) =>
      isInTime(notice) &&
      (!words || isInArea(notice, words)) &&
      (!minSeverity || severityOf(notice) >= minSeverity) &&
      (!category || warningOf(notice).category === category) &&
      (!isInBox || isInBox(notice)),
  );
  return { items: items.map(warningOf), pagination };
}
