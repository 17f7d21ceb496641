import { UsageError } from "../base/errors.js";
import type { Environment } from "../base/settings.js";
import { readFlags, storeFlags } from "./command.js";

interface FileArguments {
  file: string;
  flags: { "data-dir": string; sandbox: boolean };
  overwrite: boolean;
}

/** The arguments of `backup` and `restore`. Undefined means that `usage` was asked for, and has been printed. */
export function readFileArguments(
  usage: string,
  args: string[],
  overwriteFlag: string,
  environment: Environment,
): FileArguments | undefined {
  const options = { ...storeFlags(environment), [overwriteFlag]: { type: "boolean" } } as const;
  const parsed = readFlags(usage, { args, options, allowPositionals: true });
  if (!parsed) return undefined;
  const [file, ...others] = parsed.positionals;
  if (!file || others.length > 0) throw new UsageError(`Name one file.\n\n${usage}`);
  return { file, flags: parsed.values, overwrite: overwriteFlag in parsed.values };
}
