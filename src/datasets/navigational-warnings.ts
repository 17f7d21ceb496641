import type { NavigationalWarning } from "../../gen/worldmon/maritime/v1/maritime_pb.js";
import type { Box } from "../geo/box.js";
import { boxTouches } from "../geo/chart-figure.js";
import { isInForce, type Notice, noticePosition } from "../models/navigational-warnings.js";
import { ngaMsi, ngaWarnings } from "../providers/nga-msi/index.js";
import type { RequestContext } from "../request/context.js";
import { type Page, pageSorted } from "../request/pages.js";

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

export async function pageWarnings(
  context: RequestContext,
  { area, box }: { area?: string; box?: Box | undefined },
): Promise<Page<NavigationalWarning>> {
  const notices = await context.need(ngaWarnings, null);
  const words = area && wordsOf(area);
  if (words && !notices.some((notice) => isInArea(notice, words))) {
    context.note(
      ngaMsi,
      "No warning names that area. The series are NAVAREA IV, NAVAREA XII, HYDROLANT, HYDROPAC and HYDROARC",
    );
  }
  const { items, pagination } = pageSorted(
    context,
    notices,
    noticePosition,
    (notice) =>
      isInForce(notice, context.nowMs) &&
      (!words || isInArea(notice, words)) &&
      (!box || notice.shapes.some((shape) => boxTouches(box, shape))),
  );
  return { items: items.map(({ warning }) => warning), pagination };
}
