// The two tools by which the core set reaches every other operation.
import type { CallToolResult, Tool } from "@modelcontextprotocol/server";
import { z } from "zod";
import { byDomain, commentOf, type Described, idOf, summaryOf } from "../../api/describe/catalog.js";
import type { Fields } from "../../api/fields.js";
import { invalid } from "../../base/errors.js";
import { resultOf } from "./result.js";
import { onlyReads, toolOf } from "./tools.js";

export const FIND_TOOL = "find_operations";
export const CALL_TOOL = "call_operation";

const MAX_QUERY_LENGTH = 256;
const MAX_WITH_SCHEMA = 3;
const MAX_MATCHES = 15;

const findArguments = z.strictObject({ query: z.string().max(MAX_QUERY_LENGTH).nullish() });
const callArguments = z.strictObject({ name: z.string(), arguments: z.unknown().optional() });

export function generalTools(operations: readonly Described[]): Tool[] {
  const isReadOnly = operations.every(onlyReads);
  return [
    {
      name: FIND_TOOL,
      description: `Finds more operations, with their arguments, in: ${[...byDomain(operations).keys()].join(", ")}.`,
      inputSchema: {
        type: "object",
        properties: { query: { type: "string", description: "Keywords, or an operation's name. Empty lists all." } },
      },
      annotations: { readOnlyHint: true },
    },
    {
      name: CALL_TOOL,
      description: `Calls an operation that ${FIND_TOOL} gave.`,
      inputSchema: {
        type: "object",
        properties: { name: { type: "string" }, arguments: { type: "object", additionalProperties: true } },
        required: ["name"],
      },
      annotations: { readOnlyHint: isReadOnly },
    },
  ];
}

export function readCall(given: Fields): z.infer<typeof callArguments> {
  return read(callArguments, given, `${CALL_TOOL} takes name, and the operation's own fields inside arguments.`);
}

export function findOperations(operations: readonly Described[], given: Fields): CallToolResult {
  const { query } = read(findArguments, given, `${FIND_TOOL} takes query, of at most ${MAX_QUERY_LENGTH} characters.`);
  const matches = matchesOf(operations, query ?? "");
  const brief = (operation: Described): Fields => ({ name: idOf(operation), description: summaryOf(operation.method) });
  if (matches.length === 0) {
    const note = `${query?.trim() ? "Nothing matched, so these" : "These"} are all the operations. Ask for one by name to see its arguments.`;
    return resultOf({ operations: operations.map(brief) }, { notes: [note] });
  }
  const detailed = matches.slice(0, MAX_WITH_SCHEMA).map(toolOf);
  const others = matches.slice(MAX_WITH_SCHEMA, MAX_MATCHES).map(brief);
  const notes = others.length > 0 ? ["Ask for any other of these by name to see its arguments."] : [];
  return resultOf({ operations: [...detailed, ...others] }, { notes });
}

/** Best first. A word counts for more in a name than in a description, and for more the fewer operations have it. */
function matchesOf(operations: readonly Described[], query: string): Described[] {
  const asked = wordsOf(query);
  const named = operations.filter((operation) => wordsOf(idOf(operation)).join() === asked.join());
  if (named.length > 0) return named;
  const entries = operations.map((operation) => ({ operation, weights: weightsOf(operation), score: 0 }));
  for (const word of new Set(asked)) {
    const having = entries.filter(({ weights }) => weights.has(word));
    for (const entry of having)
      entry.score += (entry.weights.get(word) ?? 0) * Math.log(1 + entries.length / having.length) ** 2;
  }
  return entries
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ operation }) => operation);
}

function weightsOf(operation: Described): Map<string, number> {
  const { method } = operation;
  const fields = [...method.input.fields, ...method.output.fields].map((field) => `${field.name} ${commentOf(field)}`);
  const weighted = (text: string, weight: number): [string, number][] => wordsOf(text).map((word) => [word, weight]);
  return new Map([
    ...weighted(fields.join(" "), 1),
    ...weighted(commentOf(method), 2),
    ...weighted(idOf(operation), 4),
  ]);
}

/** In lower case, and without a plural's ending. */
function wordsOf(text: string): string[] {
  return (text.toLowerCase().match(/[\p{L}\d]+/gu) ?? []).map((word) => word.replace(/ies$/, "y").replace(/s$/, ""));
}

function read<Value>(schema: z.ZodType<Value>, given: Fields, rule: string): Value {
  const parsed = schema.safeParse(given);
  if (!parsed.success) throw invalid(rule);
  return parsed.data;
}
