import { type DescField, type DescMessage, fromJson, type JsonObject } from "@bufbuild/protobuf";
import type { Source } from "../../../gen/wire/worldmon/core/v1/types.js";
import type { Described } from "../../api/describe/catalog.js";
import { type Cell, columnsOf, withoutUnknownHour } from "../../api/exports/columns.js";
import { listsOf, type RecordList, rowsOf } from "../../api/exports/lists.js";
import type { Fields } from "../../api/fields.js";
import { isoSecond } from "../../base/time.js";
import { escapeControls } from "./output.js";

const LONGEST_CELL = 40;
const GAP = "  ";

/** A whole reply for people: its plain fields, a table for each list, and its sources. */
export function tableOf(message: DescMessage, json: Fields, width = Number.POSITIVE_INFINITY): string {
  const reply: Fields = fromJson(message, json as JsonObject, { ignoreUnknownFields: true });
  const lists = listsOf(message);
  const elsewhere = ["sources", "pagination.cursor", "pagination.has_more", ...lists.map(({ name }) => name)];
  const plain = columnsOf({ name: "", path: [], record: message, isMap: false })
    .map(({ name, field, cell }) => ({ name, value: shownAs(field, cell({ key: undefined, record: reply }), reply) }))
    .filter(({ name, value }) => !elsewhere.includes(name) && !isBlank(value))
    .map(({ name, value }) => `${name}: ${escapeControls(String(value)).replace(/\r?\n/g, "\n  ")}`);
  const blocks = [plain, ...lists.map((list) => listLines(list, reply, width)), sourceLines(sourcesOf(json))];
  return `${blocks.flatMap((lines) => (lines.length > 0 ? lines.join("\n") : [])).join("\n\n")}\n`;
}

function shownAs(field: DescField | undefined, cell: Cell, record: Fields): Cell {
  return field && typeof cell === "string" ? withoutUnknownHour(field, cell, record.dateOnly) : cell;
}

const isBlank = (cell: Cell): boolean => cell === undefined || cell === "" || cell === "[]";

function listLines(list: RecordList, reply: Fields, width: number): string[] {
  const rows = rowsOf(list, reply);
  if (rows.length === 0) return [`${list.name}: none`];
  const columns = columnsOf(list)
    .map(({ name, field, cell }) => ({
      name: name.replace(/^location\./, ""),
      cells: rows.map((row) => shownAs(field, cell(row), row.record)),
    }))
    .filter(({ cells }) => !cells.every(isBlank))
    .map(({ name, cells }) => {
      const texts = [name, ...cells.map(cellText)];
      const size = Math.max(...texts.map((text) => text.length));
      const isNumeric = cells.some((cell) => typeof cell === "number");
      return { name, size, texts: texts.map((text) => (isNumeric ? text.padStart(size) : text.padEnd(size))) };
    });
  let used = -GAP.length;
  const shown = columns.filter(({ size }, index) => {
    const fits = index === 0 || used + GAP.length + size <= width;
    if (fits) used += GAP.length + size;
    return fits;
  });
  const hidden = columns.filter((column) => !shown.includes(column)).map(({ name }) => name);
  return [
    `${list.name}: ${rows.length}${hidden.length > 0 ? ` (no room for ${hidden.join(", ")})` : ""}`,
    ...Array.from({ length: rows.length + 1 }, (_, line) =>
      shown
        .map(({ texts }) => texts[line])
        .join(GAP)
        .trimEnd(),
    ),
  ];
}

function cellText(cell: Cell): string {
  const characters = [...escapeControls(String(cell ?? "").replace(/\s+/g, " "))];
  return characters.length > LONGEST_CELL ? `${characters.slice(0, LONGEST_CELL - 1).join("")}…` : characters.join("");
}

const sourcesOf = (reply: Fields): Source[] => (reply.sources ?? []) as Source[];

export function degradedSources(reply: Fields): Source[] {
  return sourcesOf(reply).filter(({ state }) => state === "STALE" || state === "PARTIAL" || state === "UNAVAILABLE");
}

export function sourceLines(sources: readonly Source[]): string[] {
  return sources.map(({ provider, state, fetched_at, attribution, note }) => {
    const fetched =
      fetched_at === undefined ? "" : `, fetched ${isoSecond(fetched_at)}. ${attribution.replace(/\.$/, "")}`;
    return escapeControls(`Source ${provider}: ${state}${fetched}. ${note}`.replace(/\s+/g, " ").trim());
  });
}

/** True for a 200 whose own fields say that the request was bad, or that no provider gave anything. */
export function isWithoutData({ route }: Described, reply: Fields): boolean {
  const sources = sourcesOf(reply);
  const hasFailed = sources.some(({ state }) => state === "UNAVAILABLE" || state === "NOT_CONFIGURED");
  return (
    (route.errorsInBody && Boolean(reply.error)) ||
    (hasFailed && sources.every(({ fetched_at }) => fetched_at === undefined))
  );
}
