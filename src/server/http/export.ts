import type { ServerResponse } from "node:http";
import type { DescMessage } from "@bufbuild/protobuf";
import { Role } from "../../../gen/worldmon/core/v1/options_pb.js";
import type { Caller } from "../../api/caller.js";
import { FORMATS, type Format } from "../../api/exports/formats.js";
import { chooseList } from "../../api/exports/lists.js";
import { statesOf } from "../../api/exports/provenance.js";
import { walkPages } from "../../api/exports/walk.js";
import { type Fields, fieldInRole, ruleOf } from "../../api/fields.js";
import { bindQuery } from "../../api/json/binding.js";
import type { Operation } from "../../api/operation.js";
import { ApiError, invalid } from "../../base/errors.js";
import { MINUTE_MS } from "../../base/time.js";
import type { Exchange, ServerParts } from "../parts.js";

const STALLED_AFTER_MS = MINUTE_MS;

/** Streams every page of an operation's list as a file. */
export async function serveExport(
  { pipeline }: Pick<ServerParts, "pipeline">,
  operation: Operation,
  exchange: Exchange,
  caller: Caller,
  format: Format,
): Promise<void> {
  const { request, response } = exchange;
  const parameters = new URLSearchParams(exchange.query);
  const list = chooseList(operation.method.output, parameters.get("_list")?.trim());
  const writer = FORMATS[format].writer(list);
  const gone = new AbortController();
  response.once("close", () => gone.abort());
  const pages = walkPages({
    list,
    signal: gone.signal,
    async ask(cursor) {
      if (cursor && !(await caller.isStillAdmitted()))
        throw new ApiError("unauthenticated", "The API key is no longer valid.");
      return pipeline.answer(
        operation,
        () => pageRequest(operation.method.input, bindQuery(operation.method.input, parameters), cursor, format),
        caller,
      );
    },
  });

  // Up to the first page, a failure can still be an ordinary error.
  const { value: first } = await pages.next();
  response.writeHead(200, {
    "content-type": `${FORMATS[format].mediaType}; charset=utf-8`,
    "content-disposition": `attachment; filename="${operation.name.replace("/", "-")}.${format}"`,
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
    "worldmon-sources": statesOf(first.sources),
  });
  if (request.method === "HEAD") return void response.end();
  try {
    await write(response, writer.head + writer.page(first));
    for await (const page of pages) await write(response, writer.page(page));
    response.end();
  } catch (error) {
    if (gone.signal.aborted) return;
    await write(response, writer.failure(pipeline.toPublicError(error).message));
    // With no proper end to the body, every HTTP client reports the failure too.
    response.destroy(new Error("the export is incomplete"));
  }
}

/** The request for one page of an export. */
export function pageRequest(message: DescMessage, request: Fields, cursor: string | undefined, format: Format): Fields {
  const pageSize = fieldInRole(message, Role.PAGE_SIZE);
  const cursorName = fieldInRole(message, Role.CURSOR)?.localName;
  const geometryName = fieldInRole(message, Role.INCLUDE_GEOMETRY)?.localName;
  if (!pageSize) return request;
  if (request[pageSize.localName]) throw invalid(`An export holds every page, so it takes no ${pageSize.name}.`);
  return {
    ...request,
    [pageSize.localName]: ruleOf(pageSize).max ?? 0,
    ...(cursor && cursorName && { [cursorName]: cursor }),
    ...(format === "geojson" && geometryName && { [geometryName]: true }),
  };
}

/** Resolves when the text has left for the client, or the client has left, so that no more than a page is ever held. */
function write(response: ServerResponse, text: string): Promise<void> {
  return new Promise((resolve) => {
    const stalled = setTimeout(() => response.destroy(new Error("the client stopped reading")), STALLED_AFTER_MS);
    const done = (): void => {
      clearTimeout(stalled);
      response.removeListener("close", done);
      resolve();
    };
    response.once("close", done).write(text, done);
  });
}
