import type { DescField, DescMessage, DescMethod } from "@bufbuild/protobuf";
import type { Schema } from "@bufbuild/protoplugin";
import { docComment } from "./comments.js";
import { writeFile } from "./files.js";
import { optionOf } from "./options.js";
import { type Package, packageNameOf, packagesOf, typeNameOf, typesOf } from "./packages.js";
import { requestDeclaration, requestType } from "./request-types.js";
import { routeOf } from "./route.js";

const OPTIONS_FILE = "worldmon/core/v1/options";

/** Writes gen/client: the types and routes of the fetch client. Each package is a namespace, so names cannot clash. */
export function writeClient(schema: Schema): void {
  const packages = packagesOf(schema);
  const served = packages.filter(({ services }) => services.length > 0);
  for (const each of packages) writeFile(schema, `client/types/${each.name}.ts`, typeLines(schema, each));
  writeFile(
    schema,
    "client/types.ts",
    packages.map(({ name }) => `export type * as ${name} from "./types/${name}.js";`),
  );
  writeFile(schema, "client/index.ts", [
    'import type { ChangeLogOperation, GetOperation, Operation, PagedOperation, Route } from "../../client/src/operation.js";',
    'import type * as types from "./types.js";',
    "",
    "/** Every operation, by domain. */",
    "export interface Client {",
    ...served.flatMap((each) => [
      ...each.services.slice(0, 1).map((service) => docComment(service, "  ")),
      `  readonly ${each.name}: {`,
      ...methodsOf(each).flatMap((method) => [
        docComment(method, "    "),
        `    readonly ${method.localName}: ${operationType(schema, method)};`,
      ]),
      "  };",
    ]),
    "}",
    "",
    "export const routes: Record<keyof Client, Record<string, Route>> = {",
    ...served.flatMap((each) => [
      `  ${each.name}: {`,
      ...methodsOf(each).map((method) => routeLine(schema, method)),
      "  },",
    ]),
    "};",
  ]);
}

const methodsOf = ({ services }: Package): DescMethod[] => services.flatMap(({ methods }) => methods);
const isPaged = (reply: DescMessage): boolean => reply.field.pagination?.fieldKind === "message";

// Buf's lint gives every request this ending. Any other message keeps its name for its reply form.
const isOnlyARequest = ({ name }: DescMessage): boolean => name.endsWith("Request");

/** A change log's records are the first list of its reply. */
function logListOf(schema: Schema, method: DescMethod): DescField | undefined {
  if (optionOf(schema, method, "route").isChangeLog !== true) return undefined;
  return method.output.fields.find(({ fieldKind }) => fieldKind === "list");
}

function routeLine(schema: Schema, method: DescMethod): string {
  const { verb, path, scope } = routeOf(schema, method);
  const list = logListOf(schema, method);
  return `    ${method.localName}: { verb: "${verb}", path: "${path}", isRead: ${verb === "GET" || scope === "read"}${list ? `, logList: "${list.name}"` : ""} },`;
}

function operationType(schema: Schema, method: DescMethod): string {
  const { input, output, parent } = method;
  const kind =
    routeOf(schema, method).verb !== "GET" ? "Operation" : isPaged(output) ? "PagedOperation" : "GetOperation";
  const named = (type: DescMessage): string => `types.${packageNameOf(type.file)}.${typeNameOf(type)}`;
  const isOwn = input.file.proto.package === parent.file.proto.package && isOnlyARequest(input);
  const types = `${isOwn ? named(input) : requestType(schema, input)}, ${named(output)}`;
  const item = logListOf(schema, method)?.message;
  return item ? `ChangeLogOperation<${types}, ${named(item)}>` : `${kind}<${types}>`;
}

function typeLines(schema: Schema, each: Package): string[] {
  const requests = new Set(
    methodsOf(each)
      .map(({ input }) => input)
      .filter(isOnlyARequest),
  );
  const files = each.files.filter(({ name }) => name !== OPTIONS_FILE);
  return files.flatMap((file, index) => {
    const from = `"../../wire/${file.name}.js"`;
    const lines = typesOf(file).map((type) => {
      const name = typeNameOf(type);
      if (type.kind === "message" && requests.has(type)) return requestDeclaration(schema, type);
      if (type.kind === "enum" || !isPaged(type)) return `export type { ${name} } from ${from};`;
      // ts-proto makes every message field optional, but this one is always sent.
      const wire = `wire${index}.${name}`;
      return `${docComment(type, "")}\nexport interface ${name} extends ${wire} {\n  pagination: NonNullable<${wire}["pagination"]>;\n}`;
    });
    return [`import type * as wire${index} from ${from};`, ...lines];
  });
}
