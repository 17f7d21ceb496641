import { Representation } from "../http/respond.js";
import type { Resource } from "../parts.js";

export const openApi: Resource = {
  paths: ["/openapi.json"],
  open: true,
  async create({ operations }) {
    const { openApiOf } = await import("../../api/describe/openapi.js");
    const reply = new Representation(Buffer.from(JSON.stringify(openApiOf(operations, "/"))), {
      "cache-control": "no-cache",
    });
    return (exchange) => reply.send(exchange);
  },
};

export const docs: Resource = {
  paths: ["/docs", "/docs/"],
  open: true,
  async create({ operations, settings }) {
    const { referencePage, CONTENT_SECURITY_POLICY } = await import("./reference/page.js");
    const reply = new Representation(Buffer.from(referencePage(operations, settings.sandbox)), {
      "content-type": "text/html; charset=utf-8",
      "content-security-policy": CONTENT_SECURITY_POLICY,
      "referrer-policy": "same-origin",
      "cache-control": "no-cache",
    });
    return (exchange) => {
      if (exchange.path === "/docs") return reply.send(exchange);
      // The page's links are relative, as this is, so that it works under a proxy's prefix.
      exchange.response.writeHead(308, { location: "../docs" }).end();
    };
  },
};
