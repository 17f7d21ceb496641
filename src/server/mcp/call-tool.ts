import type { CallToolResult } from "@modelcontextprotocol/server";
import type { Caller } from "../../api/caller.js";
import type { Fields } from "../../api/fields.js";
import { bindJson, refuseUnknownFields } from "../../api/json/binding.js";
import { encodeReply } from "../../api/json/wire.js";
import type { Operation } from "../../api/operation.js";
import { resolveTimes } from "../../api/written-times.js";
import type { ServerParts } from "../parts.js";
import { cutToFit, MAX_REPLY_CHARACTERS, readable } from "./fit.js";
import { parseArguments } from "./json-text.js";
import { resultOf } from "./result.js";
import { DEFAULT_PAGE_SIZE } from "./tools.js";

export type ToolParts = Pick<ServerParts, "pipeline" | "clock">;

const WAS_CUT = "The reply was too large, so parts are left out where it says so. Narrow the request to see them.";
const HAS_NOTHING = "There is no data to give, which does not mean that nothing happened. The reply says why.";

export async function callTool(
  parts: ToolParts,
  operation: Operation,
  given: unknown,
  caller: Caller,
): Promise<CallToolResult> {
  await caller.authorize(operation);
  const { input } = operation.method;
  const json = parseArguments(input, given);
  refuseUnknownFields(input, json);
  return answerWithin(parts, operation, resolveTimes(input, json, parts.clock.now()), caller);
}

async function answerWithin(
  { pipeline }: ToolParts,
  operation: Operation,
  json: Fields,
  caller: Caller,
): Promise<CallToolResult> {
  const { input, output } = operation.method;
  const isPaged = input.field.pageSize !== undefined;
  let maxPageSize = Number.POSITIVE_INFINITY;
  let pageSize = 0;
  const bind = (): Fields => {
    const request = bindJson(input, json);
    pageSize = Math.min(maxPageSize, Number(request.pageSize) || DEFAULT_PAGE_SIZE);
    return isPaged ? { ...request, pageSize } : request;
  };
  for (;;) {
    const answer = await pipeline.answer(operation, bind, caller);
    const reply = JSON.parse(encodeReply(output, answer.reply).toString()) as Fields;
    const shown = readable(output, reply);
    const whole = JSON.stringify(shown);
    const fits = whole.length <= MAX_REPLY_CHARACTERS;
    // A page is asked for again, smaller: were it cut, its cursor would pass over the records left out.
    if (!fits && isPaged && pageSize > 1) {
      maxPageSize = Math.max(1, Math.floor((0.9 * pageSize * MAX_REPLY_CHARACTERS) / whole.length));
      continue;
    }
    const { cursor, has_more } = (reply.pagination ?? {}) as Fields;
    const isEmpty = answer.health === "empty";
    // A cursor is tied to its filters, so a time such as now-24h must not move between pages.
    const purpose = has_more ? "There is more. For the next page" : "That is all so far. For later changes";
    const next = cursor ? { ...json, cursor } : undefined;
    const notes = [
      !fits && WAS_CUT,
      isEmpty && HAS_NOTHING,
      next && `${purpose}, call again with ${JSON.stringify(next)}`,
    ];
    return resultOf(fits ? shown : cutToFit(output, reply), {
      notes: notes.flatMap((note) => note || []),
      next,
      isError: isEmpty,
    });
  }
}
