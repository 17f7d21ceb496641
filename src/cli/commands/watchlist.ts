import { createReadStream } from "node:fs";
import { parse } from "node:path";
import { buffer } from "node:stream/consumers";
import { allServices } from "../../../gen/services.js";
import type { ExportSitesResponse, ImportSitesResponse } from "../../../gen/wire/worldmon/alerts/v1/site_file.js";
import { actionOf, type Described, describedIn } from "../../api/describe/catalog.js";
import type { Fields } from "../../api/fields.js";
import { messageOf, UsageError } from "../../base/errors.js";
import type { Environment } from "../../base/settings.js";
import { MAX_FILE_BYTES, tooLargeFile } from "../../services/alerts/limits.js";
import type { Target } from "../call/client.js";
import { withClient } from "../call/connect.js";
import { KEY_VARIABLE } from "../call/flags.js";
import { escapeControls, print } from "../call/output.js";
import { readFlags } from "../command.js";

const USAGE = `Usage: worldmon watchlist import FILE [--name NAME] [--id ID [--append] [--version N]] [--dry-run]
       worldmon watchlist export ID [--format csv|geojson]

import reads sites from CSV or GeoJSON (- is standard input). If a row cannot be read, nothing is changed.
export writes a watchlist's sites to standard output. \`worldmon call alerts list-watchlists\` gives the ids.

  --name NAME     The watchlist's name. Default for a new one: the file's name.
  --id ID         Replace the sites of this watchlist. Without it, a new one is made.
  --append        Keep its sites, and add those that it does not have.
  --version N     Change it only if it is at this version.
  --dry-run       Say what would change, and save nothing.
  --url URL       Ask this server, with the key in ${KEY_VARIABLE} if it is set.
  --data-dir DIR  Without --url, where watchlists are kept. Default: .worldmon
  --sandbox       Without --url, use the sandbox's watchlists.`;

const [TEXT, SWITCH] = [{ type: "string" }, { type: "boolean" }] as const;
const TARGET_FLAGS = { url: TEXT, "data-dir": TEXT, sandbox: SWITCH };

export async function run([action, ...args]: string[], environment: Environment): Promise<number> {
  if (action === "import") return importFile(args, environment);
  if (action === "export") return exportFile(args, environment);
  if (action !== "--help" && action !== "-h") throw new UsageError(`Say import or export.\n\n${USAGE}`);
  console.log(USAGE);
  return 0;
}

async function importFile(args: string[], environment: Environment): Promise<number> {
  const options = { ...TARGET_FLAGS, name: TEXT, id: TEXT, version: TEXT, append: SWITCH, "dry-run": SWITCH };
  const parsed = readFlags(USAGE, { args, options, allowPositionals: true });
  if (!parsed) return 0;
  const file = onlyArgument(parsed.positionals, "file");
  const { id, name = id ? undefined : parse(file).name, version, append, "dry-run": dry_run } = parsed.values;
  if (!id && (append || version)) throw new UsageError("--append and --version need --id.");
  const target = targetOf(parsed.values);
  const request = { file_base64: await readBase64(file), watchlist_id: id, name, version, append, dry_run };
  return ask<ImportSitesResponse>("import-sites", request, target, environment, async (reply) => {
    const { watchlist, added, removed, unchanged, warnings } = reply;
    for (const warning of warnings) console.error(escapeControls(`worldmon: warning: ${warning}`));
    const outcome = watchlist
      ? `Saved ${JSON.stringify(watchlist.name)} as ${watchlist.id}, version ${watchlist.version}.`
      : "Dry run: nothing was saved.";
    await print([`${outcome} Sites: ${added} added, ${removed} removed, ${unchanged} unchanged.\n`]);
  });
}

async function exportFile(args: string[], environment: Environment): Promise<number> {
  const parsed = readFlags(USAGE, { args, options: { ...TARGET_FLAGS, format: TEXT }, allowPositionals: true });
  if (!parsed) return 0;
  const request = { watchlist_id: onlyArgument(parsed.positionals, "watchlist id"), file_format: parsed.values.format };
  const target = targetOf(parsed.values);
  return ask<ExportSitesResponse>("export-sites", request, target, environment, ({ text }) => print([text]));
}

function onlyArgument([first, second]: string[], what: string): string {
  if (!first || second !== undefined) throw new UsageError(`Name one ${what}.\n\n${USAGE}`);
  return first;
}

function targetOf(flags: { url?: string; "data-dir"?: string; sandbox?: boolean }): Target {
  // An unset shell variable would otherwise send the sites to another watchlist or store.
  const [empty] = Object.entries(flags).find(([, value]) => value === "") ?? [];
  if (empty) throw new UsageError(`--${empty} needs a value.`);
  if (flags.url && (flags.sandbox || flags["data-dir"]))
    throw new UsageError("With --url the server answers, so --sandbox and --data-dir would do nothing.");
  return { url: flags.url, dataDir: flags["data-dir"], sandbox: flags.sandbox ?? false };
}

async function readBase64(file: string): Promise<string> {
  // `end` is inclusive, so one byte past the limit is read.
  const stream = createReadStream(file, { end: MAX_FILE_BYTES, ...(file === "-" && { fd: 0 }) });
  const bytes = await buffer(stream).catch((error: unknown) => {
    throw new UsageError(`${file} cannot be read: ${messageOf(error)}`);
  });
  if (bytes.length > MAX_FILE_BYTES) throw new UsageError(tooLargeFile);
  if (bytes.length === 0) throw new UsageError(`${file} is empty.`);
  return bytes.toString("base64");
}

function ask<Reply>(
  action: string,
  request: Fields,
  target: Target,
  environment: Environment,
  show: (reply: Reply) => Promise<void>,
): Promise<number> {
  const operation = describedIn(allServices).find((each) => actionOf(each) === action) as Described;
  const given = Object.fromEntries(Object.entries(request).filter(([, value]) => value !== undefined));
  return withClient(operation, target, environment, async (client) => {
    await show((await client.call(given)) as Reply);
    return 0;
  });
}
