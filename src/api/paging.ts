import type { DescField } from "@bufbuild/protobuf";
import { Role } from "../../gen/worldmon/core/v1/options_pb.js";
import type { Paging } from "../request/context.js";
import type { Cursors } from "../request/cursor.js";
import type { Identity } from "../request/identity.js";
import { type Fields, isSet, roleOf, ruleOf, valueInRole } from "./fields.js";
import type { Operation } from "./operation.js";
import { defaultOf } from "./rules.js";
import type { WrittenTime } from "./written-times.js";

const MAY_CHANGE_BETWEEN_PAGES = [
  Role.CURSOR,
  Role.PAGE_SIZE,
  Role.RANGE_END,
  Role.INCLUDE_GEOMETRY,
  Role.LOG_START,
  Role.LOG_FROM_NOW,
];

/** A cursor for a filter such as `start=now-24h` ends in the time that `now` was on the first page. */
const FIRST_NOW = /\.(\d{1,15})$/;

/** What a walk with relative times began with. */
export interface WalkStart {
  readonly nowMs: number;
  readonly times: Fields;
}

/**
 * Keeps a walk's relative times where its first page had them, so that no record slips out of the range between pages.
 * A change log is followed for days, so its times move on, and only its cursor is tied to the first ones.
 */
export function holdRelativeTimes(
  { method, onChange }: Operation,
  request: Fields,
  relative: readonly [DescField, WrittenTime][],
  clockMs: number,
): WalkStart | undefined {
  const held = relative.filter(([field]) => !MAY_CHANGE_BETWEEN_PAGES.includes(roleOf(field)));
  if (held.length === 0) return undefined;
  const cursor = String(valueInRole(method.input, request, Role.CURSOR) ?? "");
  const nowMs = Number(FIRST_NOW.exec(cursor)?.[1] ?? clockMs);
  const times = Object.fromEntries(held.map(([field, time]) => [field.localName, time.at(nowMs)]));
  if (!onChange) Object.assign(request, times);
  return { nowMs, times };
}

/** Ties cursors to the operation, its filters and, when the answer is per caller, the caller. */
export function pagingOf(
  cursors: Cursors,
  { route, method }: Operation,
  given: Fields,
  caller?: Identity,
  start?: WalkStart,
  isExport = false,
): Paging {
  const { input } = method;
  const request = start ? { ...given, ...start.times } : given;
  // Unset fields and defaults are not signed, so adding a field to a request leaves its cursors valid.
  const isGiven = (field: DescField): boolean =>
    isSet(field, request[field.localName]) && !(ruleOf(field).default && request[field.localName] === defaultOf(field));
  const textOf = (includes: (field: DescField) => boolean): string => {
    let text = route.path;
    for (const field of input.fields) {
      if (MAY_CHANGE_BETWEEN_PAGES.includes(roleOf(field)) || !includes(field)) continue;
      const value = String(request[field.localName] ?? "");
      if (value) text += ` ${field.number}:${value.length}:${value}`;
    }
    return text;
  };
  const query = (): string => textOf(isGiven) + (caller ? ` ${caller.id}` : "");
  // The first release signed zeros and defaults too. Fields added since have higher numbers, so each cut-off is tried.
  const legacyQueries = (): string[] =>
    caller ? [] : input.fields.map((last) => textOf((field) => field.number <= last.number || isGiven(field)));
  const cursor = valueInRole(input, request, Role.CURSOR);
  return {
    size: Number(valueInRole(input, request, Role.PAGE_SIZE) ?? 0),
    isExport,
    cursor: cursor ? cursors.read(String(cursor).replace(FIRST_NOW, ""), query(), legacyQueries) : undefined,
    write: (next) => cursors.write(next, query()) + (start ? `.${start.nowMs}` : ""),
  };
}
