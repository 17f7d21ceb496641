// Writing CSV in which text stays text.

export type Cell = string | number | boolean | undefined;

// What a spreadsheet would take as the start of a formula, full-width forms included.
const FORMULA = /^(?:[\t\r]|\s*[=+\-@＝＋－＠])/;
const MAY_NEED_ESCAPING = /^\W|"/;

/** One line, as in RFC 4180. Text is always quoted, and gets an apostrophe where it could pass for a formula. */
export function csvLine(cells: readonly Cell[]): string {
  return `${cells.map(csvCell).join(",")}\r\n`;
}

export function csvCell(cell: Cell): string {
  // Quicker than String, which caches each number's text.
  if (typeof cell !== "string") return cell === undefined ? "" : JSON.stringify(cell);
  if (!MAY_NEED_ESCAPING.test(cell)) return cell && `"${cell}"`;
  return `"${FORMULA.test(cell) ? "'" : ""}${cell.replaceAll('"', '""')}"`;
}

const isGuarded = (text: string): boolean => text.startsWith("'") && FORMULA.test(text.replace(/^'+/, ""));

/** For a cell that will be read back: text that itself starts like a guarded formula gets one more apostrophe. */
export function toSpreadsheetText(text: string): string {
  return isGuarded(text) ? `'${text}` : text;
}

/** Removes the apostrophe that `csvCell` or `toSpreadsheetText` added. */
export function fromSpreadsheetText(text: string): string {
  return isGuarded(text) ? text.slice(1) : text;
}
