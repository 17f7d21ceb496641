// Where the server listens and keeps its data. Each is the default of the flag of the same name.
import { z } from "zod";
import type { Setting } from "./settings.js";

const DEFAULT_PORT = "8787";

export const PORT_RULE = "must be a number from 0 to 65535";
export const isPort = (text: string): boolean => /^\d{1,5}$/.test(text) && Number(text) <= 65535;

export const listenHost: Setting<string> = {
  name: "WORLDMON_HOST",
  about: "The address that `serve` listens on, unless --host is given.",
  schema: z
    .string()
    .refine((text) => !/[/\s]|^[^:]*:\d+$/.test(text), "must be an address such as 0.0.0.0, with no scheme or port")
    .default("127.0.0.1"),
};

export const listenPort: Setting<string> = {
  name: "WORLDMON_PORT",
  about: "The port that `serve` listens on, unless --port is given.",
  schema: z
    .string()
    .default(DEFAULT_PORT)
    // Kubernetes sets this name to such an address in every pod, when a service is called "worldmon".
    .transform((text) => (/^(tcp|udp):\/\//.test(text) ? DEFAULT_PORT : text))
    .refine(isPort, PORT_RULE),
};

export const dataDirectory: Setting<string> = {
  name: "WORLDMON_DATA_DIR",
  about: "The data directory of every command, unless --data-dir is given.",
  schema: z
    .string()
    .refine((text) => !/^~([/\\]|$)/.test(text), "starts with ~, which only a shell expands. Write the whole path")
    .default(".worldmon"),
};

export const locationSettings: readonly Setting[] = [listenHost, listenPort, dataDirectory];
