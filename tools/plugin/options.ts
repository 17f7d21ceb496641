import {
  type DescExtension,
  type DescField,
  type DescMethod,
  getOption,
  type JsonObject,
  type Message,
  toJson,
} from "@bufbuild/protobuf";
import type { Schema } from "@bufbuild/protoplugin";

export type Files = Pick<Schema, "allFiles">;

/** Reads one of our options from the files being compiled, so the plugin needs nothing from gen/. */
export function optionOf(schema: Files, element: DescMethod | DescField, name: "route" | "rule"): JsonObject {
  const extension = extensionOf(schema, name);
  if (extension?.fieldKind !== "message") return {};
  return toJson(extension.message, getOption(element, extension) as Message) as JsonObject;
}

export function isTime(schema: Files, field: DescField): boolean {
  const extension = extensionOf(schema, "time");
  return Boolean(extension && getOption(field, extension));
}

function extensionOf(schema: Files, name: string): DescExtension | undefined {
  return schema.allFiles
    .flatMap((file) => file.extensions)
    .find((candidate) => candidate.typeName === `worldmon.core.v1.${name}`);
}
