import { httpUrlSchema, type Setting } from "../base/settings.js";

export const publicUrl: Setting<string | undefined> = {
  name: "WORLDMON_PUBLIC_URL",
  about: "The address at which people reach this server. With it, Slack messages and mail link to its records.",
  schema: httpUrlSchema.refine((text) => !/[@?#]/.test(text), "must hold no password, query or fragment").optional(),
};
