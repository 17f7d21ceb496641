import type { DescField } from "@bufbuild/protobuf";
import { type Described, readsQuery } from "../../api/describe/catalog.js";
import { typeWordOf } from "../../api/describe/inputs.js";
import { FORMATS, type Format } from "../../api/exports/formats.js";
import { type Fields, fieldsByName } from "../../api/fields.js";
import { refuseUnknownFields } from "../../api/json/binding.js";
import { messageOf, quoted, UsageError } from "../../base/errors.js";
import { hintFor } from "../../base/nearest.js";

/** There is no flag for the key, as every user of a machine can read a command line. */
export const KEY_VARIABLE = "WORLDMON_API_KEY";

export const OWN_FLAGS = ["url", "format", "list", "data-dir", "sandbox"];
export const OUTPUT_FORMATS = ["table", "json", ...Object.keys(FORMATS)];

export interface CallFlags {
  /** The request as JSON. Numbers are still text, which the server reads. */
  fields: Fields;
  url: string | undefined;
  format: "table" | "json" | Format;
  list: string | undefined;
  dataDir: string | undefined;
  sandbox: boolean;
}

export function flagOf(fieldName: string): string {
  return `--${fieldName.replaceAll("_", "-")}`;
}

/** Not `parseArgs`, which takes the -170 of `--sw-lon -170` for a flag. */
export function readCallFlags(operation: Described, args: readonly string[]): CallFlags {
  const { input } = operation.method;
  const own = new Map<string, string>();
  const fields: Fields = {};
  for (let at = 0; at < args.length; at++) {
    const [, name, attached] = /^--([^=]+)(?:=(.*))?$/s.exec(args[at] as string) ?? [];
    if (!name)
      throw new UsageError(`Expected a flag, not ${quoted(args[at] as string)}. Repeat a flag to give a list.`);
    const field = OWN_FLAGS.includes(name) ? undefined : fieldsByName(input).get(name.replaceAll("-", "_"));
    if (!field && !OWN_FLAGS.includes(name)) {
      const known = [...input.fields.map((each) => each.name), ...OWN_FLAGS].map(flagOf);
      throw new UsageError(`There is no flag ${quoted(`--${name}`)}. ${hintFor(name, known)}`);
    }
    const isFollowed = args[at + 1]?.startsWith("--") === false;
    const isSwitch = field ? typeWordOf(field) === "boolean" : name === "sandbox";
    const value = attached ?? (isFollowed ? args[++at] : isSwitch ? "true" : undefined);
    if (value === undefined || (!field && !value)) throw new UsageError(`--${name} needs a value.`);
    if (field?.fieldKind === "list")
      fields[field.name] = [...((fields[field.name] as unknown[]) ?? []), ...itemsOf(operation, field, value)];
    else if (field ? field.name in fields : own.has(name)) throw new UsageError(`--${name} was given more than once.`);
    else if (field) fields[field.name] = field.message ? jsonOf(field, value) : value;
    else own.set(name, value);
  }
  refuseUnknownFields(input, fields);
  return { fields, ...checked(operation, own) };
}

function itemsOf(operation: Described, field: DescField, text: string): unknown[] {
  if (field.message) return [jsonOf(field, text)].flat();
  // As on the wire: a query splits at commas, and a body, which may hold sentences, does not.
  return readsQuery(operation) ? text.split(",") : [text];
}

function jsonOf(field: DescField, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new UsageError(`${flagOf(field.name)} must be JSON: ${messageOf(error)}`);
  }
}

function checked({ route }: Described, own: ReadonlyMap<string, string>): Omit<CallFlags, "fields"> {
  const format = own.get("format") ?? (process.stdout.isTTY ? "table" : "json");
  const isExport = Object.hasOwn(FORMATS, format);
  const faults = [
    !OUTPUT_FORMATS.includes(format) && `--format must be one of ${OUTPUT_FORMATS.join(", ")}, not ${quoted(format)}.`,
    isExport && route.verb !== "GET" && "Only GET operations can be exported. Use --format table or json.",
    format === "parquet" && process.stdout.isTTY && "Parquet is not text. Send it to a file: > records.parquet",
    !isExport && own.has("list") && `--list picks the list for --format ${Object.keys(FORMATS).join(", ")}.`,
    (own.get("sandbox") ?? "true") !== "true" && "--sandbox takes no value.",
    own.has("url") &&
      (own.has("sandbox") || own.has("data-dir")) &&
      "With --url the server answers, so --sandbox and --data-dir would do nothing.",
  ];
  const fault = faults.find(Boolean);
  if (fault) throw new UsageError(fault);
  return {
    url: own.get("url"),
    format: format as CallFlags["format"],
    list: own.get("list"),
    dataDir: own.get("data-dir"),
    sandbox: own.has("sandbox"),
  };
}
