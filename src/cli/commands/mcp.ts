import { PassThrough } from "node:stream";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { localCaller } from "../../api/caller.js";
import { createApp } from "../../app.js";
import { ApiError, UsageError } from "../../base/errors.js";
import type { Environment } from "../../base/settings.js";
import { offerOf } from "../../server/mcp/offer.js";
import { createMcpServer } from "../../server/mcp/server.js";
import { readFlags, storeFlags } from "../command.js";

const USAGE = `Usage: worldmon mcp [--tools core] [--domains a,b] [--data-dir .worldmon] [--sandbox]

Serves the operations as MCP tools on standard input and output, until the input ends.

  --tools    core lists a few tools, and two that find and call the rest. Default: all
  --domains  Offer only these domains' operations
  --sandbox  Serve invented sample data, and call no provider`;

export async function run(args: string[], environment: Environment): Promise<number> {
  const flags = readFlags(USAGE, {
    args,
    options: {
      ...storeFlags(environment),
      domains: { type: "string", default: "" },
      tools: { type: "string", default: "all" },
    },
  })?.values;
  if (!flags) return 0;
  const app = await createApp({ environment, sandbox: flags.sandbox, dataDir: flags["data-dir"] });
  try {
    const underWay = new Set<Promise<unknown>>();
    const offer = offerOf(app.operations, flags);
    // The transport drops the calls under way when its input ends, so it is not shown the end.
    const input = process.stdin.pipe(new PassThrough(), { end: false });
    const server = serveStdio(() => createMcpServer(app, offer, localCaller, underWay), {
      transport: new StdioServerTransport(input),
      onerror: (error) => app.log.warn({ cause: error.message.slice(0, 200) }, "unreadable MCP message"),
    });
    await new Promise((stop) => {
      process.once("SIGINT", stop).once("SIGTERM", stop).stdout.on("error", stop);
      // The transport stops reading when it gives up, as on a message that is too large.
      input.once("pause", stop);
      // A script may send its calls and close the pipe at once. They are still answered.
      process.stdin.once("end", () => setImmediate(() => Promise.allSettled(underWay).then(() => setImmediate(stop))));
    });
    await server.close();
    process.stdin.destroy();
  } catch (error) {
    throw error instanceof ApiError ? new UsageError(error.message) : error;
  } finally {
    await app.close();
  }
  return 0;
}
