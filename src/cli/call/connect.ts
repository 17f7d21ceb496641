import { WorldmonError } from "../../../client/src/errors.js";
import type { Described } from "../../api/describe/catalog.js";
import { ApiError, UsageError } from "../../base/errors.js";
import type { Environment } from "../../base/settings.js";
import type { OperationClient, Target } from "./client.js";
import { escapeControls } from "./output.js";

/** Gives the exit code of `work`, or that of the refusal that it met. */
export async function withClient(
  operation: Described,
  target: Target,
  environment: Environment,
  work: (client: OperationClient) => Promise<number>,
): Promise<number> {
  try {
    const client = target.url
      ? (await import("./remote.js")).remoteClient(operation, target.url, environment)
      : await (await import("./local.js")).localClient(operation, target, environment);
    return await work(client).finally(() => client.close());
  } catch (error) {
    return reportRefusal(error);
  }
}

export function reportRefusal(error: unknown): number {
  if (!(error instanceof ApiError || error instanceof WorldmonError)) throw error;
  if (error.code === "invalid_argument") throw new UsageError(escapeControls(error.message));
  const wait = error.retryAfterMs ? ` Try again in ${Math.ceil(error.retryAfterMs / 1000)} s.` : "";
  console.error(escapeControls(`worldmon: ${error.code}: ${error.message}${wait}`));
  return 1;
}
