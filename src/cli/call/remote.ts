import { call } from "../../../client/src/call.js";
import { errorFromResponse, networkError, WorldmonError } from "../../../client/src/errors.js";
import { prepare, send } from "../../../client/src/request.js";
import type { Described } from "../../api/describe/catalog.js";
import { FORMATS } from "../../api/exports/formats.js";
import { UsageError } from "../../base/errors.js";
import type { Environment } from "../../base/settings.js";
import type { OperationClient } from "./client.js";
import { KEY_VARIABLE } from "./flags.js";

export function remoteClient(
  { route: { verb, path, scope } }: Described,
  baseUrl: string,
  environment: Environment,
): OperationClient {
  if (!/^https?:\/\/[^?#@]+$/.test(baseUrl) || !URL.canParse(baseUrl))
    throw new UsageError(
      `--url must be such as http://127.0.0.1:8787, with no query or password. A key goes in ${KEY_VARIABLE}.`,
    );
  const client = { baseUrl, apiKey: environment[KEY_VARIABLE]?.trim() };
  const route = { verb, path, isRead: verb === "GET" || scope === "read" };
  return {
    call: (request) => call(client, route, request, {}).catch(withKeyHint),
    async *exportAs(format, list, fields) {
      // When a compressed transfer breaks, fetch drops what it has not yet inflated, and with it the line that says why.
      const headers = { "accept-encoding": "identity" };
      const request = prepare(client, route, { ...fields, _format: format, _list: list }, { headers });
      try {
        const response = await send(client, request);
        const isExport = response.ok && response.headers.get("content-type")?.startsWith(FORMATS[format].mediaType);
        if (!isExport || !response.body) throw await errorFromResponse(response);
        const { body } = response;
        yield* FORMATS[format].isText ? body.pipeThrough(new TextDecoderStream("utf-8", { ignoreBOM: true })) : body;
      } catch (error) {
        withKeyHint(error instanceof WorldmonError ? error : networkError(request.url, error));
      }
    },
    close: async () => undefined,
  };
}

function withKeyHint(error: WorldmonError): never {
  throw error.status === 401
    ? new WorldmonError(error.code, `${error.message} This command reads it from ${KEY_VARIABLE}.`)
    : error;
}
