import { nestedTypes } from "@bufbuild/protobuf/reflect";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { allServices } from "../../../gen/services.js";
import { Role } from "../../../gen/worldmon/core/v1/options_pb.js";
import { commentOf } from "../../../src/api/describe/catalog.js";
import { isoTimeOf } from "../../../src/api/exports/columns.js";
import { isTime, roleOf } from "../../../src/api/fields.js";

test("a time whose 0 means none is never shown as 1970", () => {
  const fields = allServices.flatMap(({ service }) =>
    [...nestedTypes(service.file)].flatMap((type) => type.fields ?? []),
  );
  const zeroIsNone = fields.filter(
    (field) =>
      isTime(field) && !field.parent.name.endsWith("Request") && /\b0 (when|for|while|if)\b/.test(commentOf(field)),
  );
  expect(zeroIsNone.length).toBeGreaterThan(0);
  expect(zeroIsNone.filter((field) => isoTimeOf(field, 0) !== undefined).map(String)).toEqual([]);
});

test("the standard request fields have their roles, as the clients and MCP know them by name", () => {
  const roles = {
    cursor: Role.CURSOR,
    page_size: Role.PAGE_SIZE,
    start: Role.RANGE_START,
    end: Role.RANGE_END,
    ne_lat: Role.BOX,
    force_refresh: Role.FORCE_REFRESH,
  };
  const fields = allServices
    .flatMap(({ service }) => service.methods.flatMap(({ input }) => input.fields))
    .filter(({ name }) => name in roles);
  expect(new Set(fields.map(({ name }) => name))).toEqual(new Set(Object.keys(roles)));
  expect(fields.filter((field) => roleOf(field) !== roles[field.name]).map(String)).toEqual([]);
});

test("starting the server loads neither the comments nor the MCP SDK", async () => {
  const entry = "src/cli/commands/serve.ts";
  const { metafile } = await build({
    entryPoints: [entry],
    bundle: true,
    format: "esm",
    platform: "node",
    packages: "external",
    write: false,
    metafile: true,
  });
  const loaded = new Set([entry]);
  for (const path of loaded) {
    for (const { path: imported, kind } of metafile.inputs[path]?.imports ?? [])
      if (kind === "import-statement") loaded.add(imported);
  }
  expect(loaded).toContain("src/server/mcp/resource.ts");
  expect(
    [...loaded].filter((path) =>
      /gen\/comments|modelcontextprotocol|api\/describe\/|server\/mcp\/(?!resource)/.test(path),
    ),
  ).toEqual([]);
});
