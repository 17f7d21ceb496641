import {
  createMcpHandler,
  isLegacyRequest,
  type McpHttpHandler,
  type Server,
  WebStandardStreamableHTTPServerTransport as Transport,
} from "@modelcontextprotocol/server";
import type { Caller } from "../../api/caller.js";
import { DEFAULT_MAX_BODY_BYTES, maxBodyBytesOf, widestLimits } from "../../api/request-size.js";
import { invalid, quoted } from "../../base/errors.js";
import { parseJsonBody, requireJson, tooLarge } from "../http/body.js";
import { applyHeaders, sendJson } from "../http/respond.js";
import type { Exchange, Serve, ServerParts } from "../parts.js";
import { CALL_TOOL } from "./general-tools.js";
import { offerOf, usableBy } from "./offer.js";
import { createMcpServer, type McpParts, operationNamed } from "./server.js";

const PARAMETERS = ["domains", "tools"];
const PROTOCOL_HEADERS = ["mcp-protocol-version", "mcp-method", "mcp-name"];

type Message = { params?: { name?: unknown; arguments?: { name?: unknown } | null } | null } | null;

/** Streamable HTTP with no sessions: each request is admitted on its own, and any node can answer it. */
export function mcpOverHttp(parts: McpParts & Pick<ServerParts, "operations" | "bodies">): Serve {
  return async (exchange, caller) => {
    const { request } = exchange;
    const parameters = new URLSearchParams(exchange.query);
    const unknown = [...parameters.keys()].find((name) => !PARAMETERS.includes(name) && !name.startsWith("_"));
    if (unknown !== undefined) throw invalid(`Unknown parameter ${quoted(unknown)}. There are only domains and tools.`);
    const [domains, tools] = [parameters.getAll("domains").join(), parameters.getAll("tools").join()];
    const offer = offerOf(parts.operations, { domains, tools });
    requireJson(request);
    // The tool is named in the body, so the limits are the widest of those that the caller may use.
    const usable = usableBy(caller.identity, offer);
    const maxBytes = Math.max(DEFAULT_MAX_BODY_BYTES, ...usable.map(({ route }) => maxBodyBytesOf(route)));
    const limits = widestLimits(usable.map(({ method }) => method.input));
    await parts.bodies.receive(request, caller, maxBytes, async ({ bytes, decode }) => {
      const message = await decode(() => parseJsonBody(bytes, limits));
      const params = (message as Message)?.params;
      const tool = operationNamed(offer, params?.name === CALL_TOOL ? params.arguments?.name : params?.name);
      const maxToolBytes = tool ? maxBodyBytesOf(tool.route) : DEFAULT_MAX_BODY_BYTES;
      if (bytes.length > maxToolBytes) throw tooLarge(maxToolBytes);
      await answer(() => createMcpServer(parts, offer, caller), exchange, caller, message);
    });
  };
}

async function answer(
  createServer: () => Server,
  exchange: Exchange,
  caller: Caller,
  parsedBody: unknown,
): Promise<void> {
  // A batch would pass many calls as one request. The protocol dropped batches in its 2025-06-18 revision.
  if (Array.isArray(parsedBody)) throw invalid("Send one JSON-RPC message in each request, not a batch.");

  const headers = new Headers({ "content-type": "application/json", accept: "application/json, text/event-stream" });
  for (const name of PROTOCOL_HEADERS) {
    const value = caller.header(name);
    if (value) headers.set(name, value);
  }
  const request = new Request("http://localhost/mcp", { method: "POST", headers });
  const handler = (await isLegacyRequest(request, parsedBody))
    ? legacyHandler(createServer())
    : createMcpHandler(createServer, { legacy: "reject" });
  try {
    await relay(await handler.fetch(request, { parsedBody }), exchange);
  } finally {
    await handler.close();
  }
}

/** For the revisions before 2026-07-28. The library's own handler would answer them with an event stream, not JSON. */
function legacyHandler(server: Server): Pick<McpHttpHandler, "fetch" | "close"> {
  return {
    async fetch(request, options) {
      const transport = new Transport({ enableJsonResponse: true });
      await server.connect(transport);
      return transport.handleRequest(request, options);
    },
    close: () => server.close(),
  };
}

async function relay(reply: Response, exchange: Exchange): Promise<void> {
  const type = reply.headers.get("content-type");
  if (type?.startsWith("application/json")) return sendJson(exchange, reply.status, await reply.json());
  // Empty, or the stream of a subscription, which ends at once as the tools never change.
  const text = await reply.text();
  applyHeaders(exchange);
  exchange.response
    .writeHead(reply.status, { "cache-control": "no-store", ...(type && { "content-type": type }) })
    .end(text);
}
