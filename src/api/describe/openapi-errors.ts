import { STATUS_CODES } from "node:http";
import { STATUS_OF } from "../../base/errors.js";
import { type Described, readsQuery } from "./catalog.js";

const NOT_ABOUT_AN_OPERATION = [405];
const ABOUT_A_BODY = [408, 413, 415];
const WITH_A_WAIT = [429, 503];

export const errorSchema = {
  description: "The body of every refusal.",
  type: "object",
  properties: {
    error: { description: "A short code for programs. Each response lists its own.", type: "string" },
    message: { description: "The cause, for people.", type: "string" },
  },
  required: ["error", "message"],
};

function statusesOf(operation: Described): number[] {
  const absent = [...NOT_ABOUT_AN_OPERATION, ...(readsQuery(operation) ? ABOUT_A_BODY : [])];
  // Only a watchlist can be missing, or changed by someone else.
  const { watchlistId, version } = operation.method.input.field;
  const isAboutAlerts = operation.route.scope === "alerts";
  if (!isAboutAlerts && !watchlistId) absent.push(404);
  if (!isAboutAlerts || !version) absent.push(409);
  return [...new Set<number>(Object.values(STATUS_OF))].filter((status) => !absent.includes(status));
}

const nameOf = (status: number): string => `Status${status}`;

/** References to the error responses that an operation can give. */
export function refusalsOf(operation: Described): Record<number, object> {
  return Object.fromEntries(
    statusesOf(operation).map((status) => [status, { $ref: `#/components/responses/${nameOf(status)}` }]),
  );
}

export function errorResponses(operations: readonly Described[]): Record<string, object> {
  const statuses = [...new Set(operations.flatMap(statusesOf))].sort();
  return Object.fromEntries(statuses.map((status) => [nameOf(status), responseOf(status)]));
}

function responseOf(status: number): object {
  const codes = Object.entries(STATUS_OF).flatMap(([code, own]) => (own === status ? `\`${code}\`` : []));
  const retryAfter = { description: "Seconds to wait, where waiting helps.", schema: { type: "integer" } };
  return {
    description: `${STATUS_CODES[status]}: ${codes.join(", ")}.`,
    ...(WITH_A_WAIT.includes(status) && { headers: { "Retry-After": retryAfter } }),
    content: { "application/json": { schema: { $ref: "#/components/schemas/Error" } } },
  };
}
