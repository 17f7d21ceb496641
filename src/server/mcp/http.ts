import { WebStandardStreamableHTTPServerTransport as Transport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { invalid, quoted } from "../../base/errors.js";
import { readJsonBody } from "../http/body.js";
import { sendJson } from "../http/respond.js";
import type { Serve, ServerParts } from "../parts.js";
import { createMcpServer, type McpParts } from "./server.js";
import { inDomains } from "./tools.js";

/** Streamable HTTP with no sessions: each request is admitted on its own, and any node can answer it. */
export function mcpOverHttp(parts: McpParts & Pick<ServerParts, "operations" | "timing">): Serve {
  return async (exchange, caller) => {
    const { request, response } = exchange;
    const parameters = new URLSearchParams(exchange.query);
    const unknown = [...parameters.keys()].find((name) => name !== "domains" && !name.startsWith("_"));
    if (unknown !== undefined) throw invalid(`Unknown parameter ${quoted(unknown)}. The only one is domains.`);
    const operations = inDomains(parts.operations, parameters.getAll("domains").join());
    const parsedBody = await readJsonBody(request, parts.timing.slowClientMs);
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
      else response.writeHead(reply.status, { "cache-control": "no-store" }).end();
    } finally {
      await server.close();
    }
  };
}
