import type { DescField } from "@bufbuild/protobuf";
import { Role } from "../../gen/worldmon/core/v1/options_pb.js";
import type { Paging } from "../request/context.js";
import type { Cursors } from "../request/cursor.js";
import type { Identity } from "../request/identity.js";
import { type Fields, isSet, roleOf, ruleOf, valueInRole } from "./fields.js";
import type { Operation } from "./operation.js";
import { defaultOf } from "./rules.js";

const MAY_CHANGE_BETWEEN_PAGES = [
  Role.CURSOR,
  Role.PAGE_SIZE,
  Role.RANGE_END,
  Role.INCLUDE_GEOMETRY,
  Role.LOG_START,
  Role.LOG_FROM_NOW,
];

/** Ties cursors to the operation, its filters and, when the answer is per caller, the caller. */
export function pagingOf(cursors: Cursors, { route, method }: Operation, request: Fields, caller?: Identity): Paging {
  const { input } = method;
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
    cursor: cursor ? cursors.read(String(cursor), query(), legacyQueries) : undefined,
    write: (next) => cursors.write(next, query()),
  };
}
