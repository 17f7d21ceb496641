import { createHash } from "node:crypto";
import { actionOf, byDomain, commentOf, type Described, idOf } from "../../../api/describe/catalog.js";
import { VERSION } from "../../../base/version.js";
import { Html, html, prose } from "./html.js";
import { operationSection } from "./operation.js";
import { SCRIPT } from "./script.js";
import { STYLE } from "./style.js";

const hashOf = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

export const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  `script-src ${hashOf(SCRIPT)}`,
  `style-src ${hashOf(STYLE)}`,
  "img-src data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join("; ");

/** The whole reference as one page, which reads without its script too. */
export function referencePage(operations: readonly Described[], isSandbox: boolean): string {
  const domains = [...byDomain(operations)];
  const links = domains.map(
    ([name, group]) => html`<li><a class="domain" href="#${name}">${name}</a>
<ul>${group.map((each) => html`<li><a href="#${idOf(each)}">${actionOf(each)}</a></li>`)}</ul></li>`,
  );
  const sections = domains.map(
    ([
      name,
      group,
    ]) => html`<section id="${name}"><h2>${name}</h2><p class="lead">${prose(commentOf(group[0].method.parent))}</p>
${group.map(operationSection)}</section>`,
  );
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Worldmon API reference</title>
<link rel="icon" href="data:,">
<style>${new Html(STYLE)}</style>
</head>
<body>
<aside>
<h1>Worldmon <span class="faint">API ${VERSION}</span> <a href="./">Map</a></h1>
<input id="search" type="search" aria-label="Search operations and fields" placeholder="Search (press /)">
<p id="count" class="faint" role="status">${operations.length} operations</p>
<nav aria-label="Operations"><ul>${links}</ul></nav>
</aside>
<main>
${isSandbox && html`<p class="banner">Sandbox: this server answers with invented sample data.</p>`}
<header>
<p>Times are Unix epoch milliseconds, and countries are ISO 3166-1 codes. A request can also give ISO 8601 times,
<code>now</code>, <code>now-24h</code> and country names. What is unknown is left out, never 0. Each reply's
<code>sources</code> say where its data comes from, and whether it is stale or partial. To get the next page, pass
<code>pagination.cursor</code> as <code>cursor</code> with the same filters. A refusal is <code>{error, message}</code>.</p>
<p>Add <code>_format</code> to get every page as one file, or send <code>Accept: text/event-stream</code> to watch a reply.
The same contract is in <a href="openapi.json">openapi.json</a>, over Connect and gRPC on this port, and as MCP tools at <code>/mcp</code>.</p>
<label class="key">API key for the Send buttons <input id="key" type="password" autocomplete="off" placeholder="only if this server has keys"></label>
</header>
${sections}
</main>
<script type="module">${new Html(SCRIPT)}</script>
</body>
</html>
`.text;
}
