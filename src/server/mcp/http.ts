import { WebStandardStreamableHTTPServerTransport as Transport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import type { Caller } from "../../api/caller.js";
import { idOf } from "../../api/describe/catalog.js";
import type { Operation } from "../../api/operation.js";
import { DEFAULT_MAX_BODY_BYTES, maxBodyBytesOf, widestLimits } from "../../api/request-size.js";
import { invalid, quoted } from "../../base/errors.js";
import { parseJsonBody, requireJson, tooLarge } from "../http/body.js";
import { sendJson } from "../http/respond.js";
import type { Exchange, Serve, ServerParts } from "../parts.js";
import { createMcpServer, type McpParts } from "./server.js";
import { inDomains } from "./tools.js";

/** Streamable HTTP with no sessions: each request is admitted on its own, and any node can answer it. */
export function mcpOverHttp(parts: McpParts & Pick<ServerParts, "operations" | "bodies">): Serve {
  return async (exchange, caller) => {
    const { request } = exchange;
    const parameters = new URLSearchParams(exchange.query);
    const unknown = [...parameters.keys()].find((name) => name !== "domains" && !name.startsWith("_"));
    if (unknown !== undefined) throw invalid(`Unknown parameter ${quoted(unknown)}. The only one is domains.`);
    const operations = inDomains(parts.operations, parameters.getAll("domains").join());
    requireJson(request);
    // The tool is named in the body, so the limits are the widest of those that the caller may use.
    const usable = operations.filter(({ route }) => caller.identity.scopes.includes(route.scope));
    const maxBytes = Math.max(DEFAULT_MAX_BODY_BYTES, ...usable.map(({ route }) => maxBodyBytesOf(route)));
    const limits = widestLimits(usable.map(({ method }) => method.input));
    await parts.bodies.receive(request, caller, maxBytes, async ({ bytes, decode }) => {
      const message = await decode(() => parseJsonBody(bytes, limits));
      const name = (message as { params?: { name?: unknown } } | null)?.params?.name;
      const tool = operations.find((operation) => idOf(operation) === name);
      const maxToolBytes = tool ? maxBodyBytesOf(tool.route) : DEFAULT_MAX_BODY_BYTES;
      if (bytes.length > maxToolBytes) throw tooLarge(maxToolBytes);
      await answer(parts, operations, exchange, caller, message);
    });
  };
}

async function answer(
  parts: McpParts,
  operations: readonly Operation[],
  exchange: Exchange,
  caller: Caller,
  parsedBody: unknown,
): Promise<void> {
  // A batch would pass many calls as one request. The protocol dropped batches in its 2025-06-18 revision.
  if (Array.isArray(parsedBody)) throw invalid("Send one JSON-RPC message in each request, not a batch.");

  const headers = new Headers({ "content-type": "application/json", accept: "application/json, text/event-stream" });
  const version = caller.header("mcp-protocol-version");
  if (version) headers.set("mcp-protocol-version", version);
  const server = createMcpServer(parts, operations, caller);
  const transport = new Transport({ enableJsonResponse: true });
  try {
    await server.connect(transport);
    const reply = await transport.handleRequest(new Request("http://localhost/mcp", { method: "POST", headers }), {
      parsedBody,
    });
    if (reply.body) sendJson(exchange, reply.status, await reply.json());
    else exchange.response.writeHead(reply.status, { "cache-control": "no-store" }).end();
  } finally {
    await server.close();
  }
}
