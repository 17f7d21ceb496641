import { type DestinationStream, destination, type Logger, pino } from "pino";
import { z } from "zod";
import type { Setting } from "./settings.js";

export type Log = Logger;

export const logLevel: Setting<string> = {
  name: "WORLDMON_LOG_LEVEL",
  about: "One of debug, info, warn, error and silent. At debug, every request is logged.",
  schema: z
    .string()
    .toLowerCase()
    .pipe(z.enum(["debug", "info", "warn", "error", "silent"]))
    .default("info"),
};

/** JSON lines on stderr, which leaves stdout to a command's own output. */
export function createLog(level: string, stream: DestinationStream = destination(2)): Log {
  return pino({ level, base: null, formatters: { level: (label) => ({ level: label }) } }, stream);
}
