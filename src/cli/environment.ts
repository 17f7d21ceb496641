import { readFileSync } from "node:fs";
import { messageOf, UsageError } from "../base/errors.js";
import type { Environment } from "../base/settings.js";
import { parseDotEnv } from "./dotenv.js";

/** Variables from `.env` in the working directory, overridden by the process's own. Nothing else reads the environment. */
export function readEnvironment(): Environment {
  const fromFile = parseDotEnv(readDotEnv(), process.env);
  // The HTTP client looks these up for itself.
  for (const [name, value] of Object.entries(fromFile))
    if (/^(https?|no)_proxy$/i.test(name)) process.env[name] ??= value;
  return { ...fromFile, ...process.env };
}

function readDotEnv(): Buffer {
  try {
    return readFileSync(".env");
  } catch (error) {
    // A directory of that name is someone's Python environment.
    if (["ENOENT", "EISDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return Buffer.alloc(0);
    throw new UsageError(`Cannot read .env: ${messageOf(error)}`);
  }
}
