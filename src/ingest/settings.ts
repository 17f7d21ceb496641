import { z } from "zod";
import { Event_KindSchema, type Event_Kind as Kind } from "../../gen/worldmon/events/v1/event_pb.js";
import { quoted } from "../base/errors.js";
import { hintFor } from "../base/nearest.js";
import { listSchema, type Setting } from "../base/settings.js";

const KINDS = new Map(Event_KindSchema.values.slice(1).map(({ name, number }) => [name, number as Kind]));

/** Comma-separated kinds, in any case. */
export const kindsSchema: z.ZodType<Kind[]> = listSchema.transform((items, context) =>
  items.flatMap((item) => {
    const name = item.toUpperCase().replace(/[ -]/g, "_");
    const kind = KINDS.get(name);
    if (kind === undefined) {
      const names = [...KINDS.keys()];
      context.addIssue(`${quoted(item)} is not a kind. ${hintFor(name, names, `The kinds are ${names.join(", ")}.`)}`);
    }
    return kind ?? [];
  }),
);

export const ingest: Setting<"all" | "off" | Kind[]> = {
  name: "WORLDMON_INGEST",
  about: "What `serve` records in the background: all, off, or comma-separated kinds of event.",
  schema: z
    .string()
    .default("all")
    .transform((text, context) => {
      const word = text.toLowerCase();
      if (word === "all" || word === "off") return word;
      const { data, error } = kindsSchema.safeParse(text);
      if (!data?.length)
        context.addIssue(`must be all, off or a list of kinds. ${error?.issues[0]?.message ?? ""}`.trim());
      return data ?? z.NEVER;
    }),
};
