import type { DescMessage } from "@bufbuild/protobuf";
import { Role } from "../../../gen/worldmon/core/v1/options_pb.js";
import type { Caller } from "../../api/caller.js";
import { chunksOf } from "../../api/exports/chunks.js";
import { type ExportPage, FORMATS, type Format } from "../../api/exports/formats.js";
import { chooseList } from "../../api/exports/lists.js";
import { statesOf } from "../../api/exports/provenance.js";
import { walkPages } from "../../api/exports/walk.js";
import { type Fields, fieldInRole, ruleOf } from "../../api/fields.js";
import { bindQuery } from "../../api/json/binding.js";
import type { Operation } from "../../api/operation.js";
import { ApiError, invalid } from "../../base/errors.js";
import type { Exchange, ServerParts } from "../parts.js";
import { Download } from "./download.js";
import { codingFor } from "./negotiation.js";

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
  const gone = new AbortController();
  response.once("close", () => gone.abort());
  const { mediaType, isText, writer: writerOf } = FORMATS[format];
  const writer = await writerOf(list);
  const pages = walkPages({
    list,
    signal: gone.signal,
    async ask(cursor) {
      if (cursor && !(await caller.isStillAdmitted()))
        throw new ApiError("unauthenticated", "The API key is no longer valid.");
      return pipeline.answerForExport(
        operation,
        () => pageRequest(operation.method.input, bindQuery(operation.method.input, parameters), cursor, format),
        caller,
      );
    },
  });

  // Up to the first page, a failure can still be an ordinary error.
  const { value: first } = await pages.next();
  const coding = isText ? codingFor(request.headers["accept-encoding"]?.toString() ?? "") : undefined;
  response.writeHead(200, {
    "content-type": isText ? `${mediaType}; charset=utf-8` : mediaType,
    ...(coding && { "content-encoding": coding }),
    vary: "Accept, Accept-Encoding, Origin",
    "content-disposition": `attachment; filename="${operation.name.replace("/", "-")}.${format}"`,
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
    "worldmon-sources": statesOf(first.sources),
  });
  if (request.method === "HEAD") return void response.end();
  const download = new Download(response, coding);
  const send = async (page: ExportPage): Promise<void> => {
    for await (const chunk of chunksOf(writer, page)) await download.write(chunk);
  };
  try {
    await download.write(writer.head);
    await send(first);
    for await (const page of pages) await send(page);
    await download.end();
  } catch (error) {
    if (gone.signal.aborted) return;
    await download.write(writer.failure(pipeline.toPublicError(error).message));
    // With no proper end to the body, every HTTP client reports the failure too.
    response.destroy(new Error("the export is incomplete"));
  } finally {
    download.close();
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
    ...((format === "geojson" || format === "parquet") && geometryName && { [geometryName]: true }),
  };
}
