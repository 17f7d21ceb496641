import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { localCaller } from "../../api/caller.js";
import { createApp } from "../../app.js";
import { ApiError, UsageError } from "../../base/errors.js";
import type { Environment } from "../../base/settings.js";
import { createMcpServer } from "../../server/mcp/server.js";
import { inDomains } from "../../server/mcp/tools.js";
import { readFlags, storeFlags } from "../command.js";

const USAGE = `Usage: worldmon mcp [--domains a,b] [--data-dir .worldmon] [--sandbox]

Serves the operations as MCP tools on standard input and output, until the input ends.

  --domains  Offer only these domains' tools, which keeps the list short
  --sandbox  Serve invented sample data, and call no provider`;

export async function run(args: string[], environment: Environment): Promise<number> {
  const flags = readFlags(USAGE, {
    args,
    options: { ...storeFlags(environment), domains: { type: "string", default: "" } },
  })?.values;
  if (!flags) return 0;
  const app = await createApp({ environment, sandbox: flags.sandbox, dataDir: flags["data-dir"] });
  try {
    const underWay = new Set<Promise<unknown>>();
    const server = createMcpServer(app, inDomains(app.operations, flags.domains), localCaller, underWay);
    server.onerror = (error) => app.log.warn({ cause: error.message.slice(0, 200) }, "unreadable MCP message");
    await server.connect(new StdioServerTransport());
    await new Promise((stop) => {
      process.once("SIGINT", stop).once("SIGTERM", stop).stdout.on("error", stop);
      server.onclose = () => stop(undefined);
      // A script may send its calls and close the pipe at once. They are still answered.
      process.stdin.once("end", () => setImmediate(() => Promise.allSettled(underWay).then(() => setImmediate(stop))));
    });
    await server.close();
  } catch (error) {
    throw error instanceof ApiError ? new UsageError(error.message) : error;
  } finally {
    await app.close();
  }
  return 0;
}
