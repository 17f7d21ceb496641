import { type ParseArgsConfig, parseArgs } from "node:util";
import { messageOf, UsageError } from "../base/errors.js";
import { dataDirectory } from "../base/location-settings.js";
import { type Environment, Settings } from "../base/settings.js";

export interface Command {
  /** One line, for the list of commands. */
  readonly about: string;
  load(): Promise<{ run(args: string[], environment: Environment): Promise<number> }>;
}

interface StoreFlags {
  "data-dir": { type: "string"; default: string };
  sandbox: { type: "boolean"; default: boolean };
}

/** The flags of every command that opens the store. */
export function storeFlags(environment: Environment): StoreFlags {
  return {
    "data-dir": { type: "string", default: new Settings(environment, false).get(dataDirectory) },
    sandbox: { type: "boolean", default: false },
  };
}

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
