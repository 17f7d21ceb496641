// Writes .env.example and the tables of three docs pages from the declarations that the server itself runs on.
import { readFileSync, writeFileSync } from "node:fs";
import { Event_Kind } from "../gen/worldmon/events/v1/event_pb.js";
import { allDomains, allSettings, serverSettings } from "../src/app.js";
import { type Setting, Settings } from "../src/base/settings.js";
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../src/base/time.js";
import { whyNotConfigured } from "../src/feeds/load.js";
import { allKinds } from "../src/ingest/kinds/index.js";
import { allProviders } from "../src/providers/registry.js";
import { feedsOf, operationsFedBy } from "../src/services/system/service.js";
import type { Provider } from "../src/upstream/provider.js";
import { contact } from "../src/upstream/user-agent.js";
import { type CommercialRow, kindRows, operationRows } from "./docs/commercial.js";
import { testedAgainst } from "./docs/tested-against.js";

const UNITS = Object.entries({ day: DAY_MS, hour: HOUR_MS, minute: MINUTE_MS, second: SECOND_MS });
const COMMERCIAL_USE = { allowed: "yes", "with-credential": "with a key", unclear: "unclear", forbidden: "no" };

const unset = new Settings({}, false);
const withEveryKey = new Settings({}, true);
const providers = [...allProviders].sort((a, b) => (a.id < b.id ? -1 : 1));
const ownSettings = [...new Set(serverSettings)];
const providerSettings = allSettings.filter((setting) => !ownSettings.includes(setting));

const code = (text: string): string => (text ? `\`${text}\`` : "");
const defaultOf = (setting: Setting): string => String(unset.get(setting) ?? "");

function table(heads: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [heads, heads.map(() => "---"), ...rows].map(line).join("\n");
}

function settingsTable(settings: readonly Setting[]): string {
  const rows = settings.map((setting) => [
    code(setting.name),
    code(defaultOf(setting)),
    setting.about + (setting.signupUrl ? ` [Get one](${setting.signupUrl}).` : ""),
  ]);
  return table(["Setting", "Default", "Meaning"], rows);
}

function quotasOf(provider: Provider, settings: Settings): string {
  const texts = provider.quotas?.(settings).map(({ calls, perMs }) => {
    const [unit, unitMs] = UNITS.find(([, ms]) => perMs % ms === 0) ?? ["millisecond", 1];
    return `${calls.toLocaleString("en-US")} per ${perMs === unitMs ? unit : `${perMs / unitMs} ${unit}s`}`;
  });
  return texts?.join(", ") ?? "";
}

function obstaclesOf({ needsContact, blocksCloudAddresses: blocks }: Provider): string {
  return [
    needsContact && `needs ${code(contact.name)}`,
    blocks && `blocks cloud addresses${blocks === true ? "" : ` (${code(blocks.endpoint)} endpoint only)`}`,
  ]
    .filter(Boolean)
    .join("; ");
}

/** Every provider of events feeds these, so the page says it once. */
const READS_EVENTS = /^(events\/|alerts\/|history\/get-series$)/;

function eventsAndOperationsOf(provider: Provider): string[] {
  const kinds = allKinds.filter(({ sources }) => sources.some((source) => source.provider === provider));
  const operations = operationsFedBy(provider, allDomains);
  return [
    kinds.map(({ kind }) => code(Event_Kind[kind] ?? "")).join(", "),
    operations.filter((name) => kinds.length === 0 || !READS_EVENTS.test(name)).join(", "),
  ];
}

function useRow(provider: Provider): string[] {
  const feeds = feedsOf(provider);
  const usable = feeds.filter((feed) => !whyNotConfigured(feed, unset));
  const credentials = provider.settings?.filter(({ signupUrl }) => signupUrl).map(({ name }) => code(name)) ?? [];
  const [keyless, keyed] = [quotasOf(provider, unset), quotasOf(provider, withEveryKey)];
  const works = usable.length === feeds.length ? "yes" : usable.length > 0 ? "in part" : "no";
  return [
    code(provider.id),
    provider.offByDefault ? "off until switched on" : works,
    testedAgainst(provider.id, feeds.length > 0),
    obstaclesOf(provider),
    credentials.join(", "),
    keyless === keyed
      ? keyless
      : [keyless && `without a key ${keyless}`, `with one ${keyed || "none"}`].filter(Boolean).join("; "),
    ...eventsAndOperationsOf(provider),
  ];
}

function termsRow({ id, name, url, licence, commercialUse, attribution }: Provider): string[] {
  return [code(id), `[${name}](${url})`, licence, COMMERCIAL_USE[commercialUse], attribution];
}

function commercialTable(subject: string, rows: readonly CommercialRow[]): string {
  return table(
    [subject, "Works", "Answers from", "Restored by", "Stays off"],
    rows.map(({ name, works, on, keys, off }) => [
      code(name),
      works,
      on.join(", "),
      keys.map(({ setting, provider }) => `${code(setting)} (${provider})`).join(", "),
      off.join(", "),
    ]),
  );
}

/** Replaces what stands between `<!-- NAME: ... -->` and `<!-- end -->`. */
function fill(path: string, tables: Record<string, string>): void {
  let page = readFileSync(path, "utf8");
  for (const [name, text] of Object.entries(tables)) {
    const place = new RegExp(`(<!-- ${name}: .*?-->).*?(<!-- end -->)`, "s");
    if (!place.test(page)) throw new Error(`${path} has no place for ${name}`);
    page = page.replace(place, (_, start: string, end: string) => `${start}\n\n${text}\n\n${end}`);
  }
  writeFileSync(path, page);
}

const example = (setting: Setting): string =>
  `# ${setting.about}${setting.signupUrl ? `\n# ${setting.signupUrl}` : ""}\n#${setting.name}=${defaultOf(setting)}\n`;

fill("docs/configuration.md", { server: settingsTable(ownSettings), providers: settingsTable(providerSettings) });
fill("docs/providers.md", {
  terms: table(["Id", "Provider", "Licence or terms", "Commercial use", "Credit"], providers.map(termsRow)),
  use: table(
    [
      "Id",
      "Works with no settings",
      "Tested against",
      "Reported by its users",
      "Credentials",
      "Quota kept to",
      "Events",
      "Operations",
    ],
    providers.map(useRow),
  ),
});
fill("docs/commercial.md", {
  operations: commercialTable("Operation", operationRows),
  kinds: commercialTable("Kind", kindRows),
});
writeFileSync(
  ".env.example",
  [
    "# Copy this to .env, and remove the # from any line that you set. Nothing here is needed.\n",
    ...allSettings.map(example),
  ].join("\n"),
);
