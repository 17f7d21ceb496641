import { allServices } from "../../../gen/services.js";
import { actionOf, byDomain, type Described, describedIn } from "../../api/describe/catalog.js";
import type { Fields } from "../../api/fields.js";
import { resolveTimes } from "../../api/written-times.js";
import { systemClock } from "../../base/clock.js";
import { quoted, UsageError } from "../../base/errors.js";
import { hintFor } from "../../base/nearest.js";
import type { Environment } from "../../base/settings.js";
import type { OperationClient } from "../call/client.js";
import { reportRefusal, withClient } from "../call/connect.js";
import { type CallFlags, flagOf, readCallFlags } from "../call/flags.js";
import { domainHelp, operationHelp, topHelp } from "../call/help.js";
import { escapeControls, print } from "../call/output.js";
import { degradedSources, isWithoutData, sourceLines, tableOf } from "../call/table.js";

export async function run([domain, action, ...rest]: string[], environment: Environment): Promise<number> {
  const domains = byDomain(describedIn(allServices));
  if (asksForHelp(domain)) return show(topHelp(domains));
  const group = choose("domain", domains, domain);
  if (asksForHelp(action)) return show(domainHelp(group));
  const operation = choose("operation", new Map(group.map((each) => [actionOf(each), each])), action);
  if (rest.some(asksForHelp)) return show(operationHelp(operation));

  try {
    const flags = readCallFlags(operation, rest);
    const fields = resolveTimes(operation.method.input, flags.fields, systemClock.now());
    return await withClient(operation, flags, environment, (client) => answer(operation, fields, flags, client));
  } catch (error) {
    return reportRefusal(error);
  }
}

async function answer(
  operation: Described,
  fields: Fields,
  { format, list }: CallFlags,
  client: OperationClient,
): Promise<number> {
  if (format !== "json" && format !== "table") {
    await print(client.exportAs(format, list, fields));
    return 0;
  }
  const reply = await client.call(fields);
  const { output } = operation.method;
  await print([
    format === "json" ? `${JSON.stringify(reply, null, 2)}\n` : tableOf(output, reply, process.stdout.columns),
  ]);
  // A pipe such as `jq .earthquakes` would hide these.
  if (format === "json") for (const line of sourceLines(degradedSources(reply))) console.error(`worldmon: ${line}`);
  const { cursor, has_more } = (reply.pagination ?? {}) as Fields;
  if (has_more) {
    // A cursor is tied to its filters, so a time such as now-24h must not move between pages.
    const start = fields.start === undefined ? "" : `${flagOf("start")} ${fields.start} `;
    console.error(
      escapeControls(
        `There is more. Use --format csv or ndjson for every page, or for the next: ${start}--cursor ${cursor}`,
      ),
    );
  } else if (cursor) console.error(escapeControls(`For what is recorded after this, add: --cursor ${cursor}`));
  return isWithoutData(operation, reply) ? 1 : 0;
}

function asksForHelp(word: string | undefined): word is undefined | "--help" | "-h" {
  return word === undefined || word === "--help" || word === "-h";
}

function show(help: string): number {
  console.log(help);
  return 0;
}

/** Hyphens, underscores and camelCase all spell the same name. */
function choose<Value>(kind: string, known: ReadonlyMap<string, Value>, name: string): Value {
  const plain = (text: string): string => text.toLowerCase().replace(/[-_]/g, "");
  for (const [own, value] of known) if (plain(own) === plain(name)) return value;
  if (name.startsWith("-"))
    throw new UsageError(`Name the ${kind} before any flag. \`worldmon call --help\` shows how.`);
  throw new UsageError(`There is no ${kind} ${quoted(name)}. ${hintFor(name, [...known.keys()])}`);
}
