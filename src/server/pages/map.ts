import { readdir, readFile } from "node:fs/promises";
import { extname } from "node:path";
import { ApiError, quoted } from "../../base/errors.js";
import { Representation } from "../http/respond.js";
import type { Resource } from "../parts.js";

// Tests run this file from source, where the built page is not beside it.
const FOLDER = new URL(import.meta.url.endsWith(".ts") ? "../../../dist/web/" : "web/", import.meta.url);

const MEDIA_TYPES: Readonly<Record<string, string>> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".json": "application/json",
  ".svg": "image/svg+xml",
};

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join("; ");

export const map: Resource = {
  paths: ["/", "/map/*"],
  open: true,
  async create() {
    const files = new Map<string, Representation>();
    for (const name of await readdir(FOLDER)) {
      const file = new Representation(await readFile(new URL(name, FOLDER)), {
        "content-type": `${MEDIA_TYPES[extname(name)] ?? "text/plain"}; charset=utf-8`,
        "content-security-policy": CONTENT_SECURITY_POLICY,
        "referrer-policy": "same-origin",
        "cache-control": "no-cache",
      });
      files.set(name === "index.html" ? "/" : `/map/${name}`, file);
    }
    return (exchange) => {
      const file = files.get(exchange.path);
      if (!file) throw new ApiError("not_found", `The map has no file ${quoted(exchange.path)}.`);
      return file.send(exchange);
    };
  },
};
