import { type ParseArgsConfig, parseArgs } from "node:util";
import { messageOf, UsageError } from "../base/errors.js";
import type { Environment } from "../base/settings.js";

export interface Command {
  /** One line, for the list of commands. */
  readonly about: string;
  load(): Promise<{ run(args: string[], environment: Environment): Promise<number> }>;
}

/** The flags of every command that opens the store. */
export const storeFlags = {
  "data-dir": { type: "string", default: ".worldmon" },
  sandbox: { type: "boolean", default: false },
} as const;

/** Reads flags. Undefined means that `--help` was asked for, and `usage` has been printed. */
export function readFlags<const Config extends ParseArgsConfig>(
  usage: string,
  config: Config,
): ReturnType<typeof parseArgs<Config>> | undefined {
  if (config.args?.some((arg) => arg === "--help" || arg === "-h")) return void console.log(usage);
  try {
    return parseArgs(config);
  } catch (error) {
    throw new UsageError(`${messageOf(error)}\n\n${usage}`);
  }
}
