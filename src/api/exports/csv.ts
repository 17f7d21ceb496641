import type { Cell } from "./columns.js";

// What a spreadsheet would take as the start of a formula, full-width forms included.
const FORMULA = /^(?:[\t\r]|\s*[=+\-@＝＋－＠])/;

/** One line, as in RFC 4180. Text is always quoted, and gets an apostrophe where it could pass for a formula. */
export function csvLine(cells: readonly Cell[]): string {
  return `${cells.map(csvCell).join(",")}\r\n`;
}

export function csvCell(cell: Cell): string {
  if (typeof cell !== "string") return cell === undefined ? "" : String(cell);
  return cell && `"${FORMULA.test(cell) ? "'" : ""}${cell.replaceAll('"', '""')}"`;
}
