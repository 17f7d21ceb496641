import { distance } from "fastest-levenshtein";
import { messageOf, quoted } from "./errors.js";
import { hintFor, nearest } from "./nearest.js";
import type { Environment, Setting, Settings } from "./settings.js";

const PREFIX = "WORLDMON_";
// Not server settings: the key that `worldmon call` sends, and where the tests find recordings.
const OTHER_VARIABLES = ["WORLDMON_API_KEY", "WORLDMON_RECORDINGS"];
// What Kubernetes sets in every pod for a service whose name starts with "worldmon".
const SERVICE_LINK = /_SERVICE_(HOST|PORT)|_PORT_\d+_(TCP|UDP)|_PORT=(tcp|udp):\/\//;
const FLAGS = ["sandbox", "warm", "allow-anonymous", "allow-anonymous-read"];

export interface SettingsProblems {
  /** Any of these prevents start-up. */
  errors: string[];
  /** Names that resemble a credential's. They may belong to another program, so they are not errors. */
  warnings: string[];
}

export function checkSettings(
  environment: Environment,
  settings: Settings,
  known: readonly Setting[],
): SettingsProblems {
  const problems: SettingsProblems = { errors: [], warnings: [] };
  for (const setting of known) {
    try {
      settings.get(setting);
    } catch (error) {
      problems.errors.push(messageOf(error));
    }
  }
  const names = known.map(({ name }) => name);
  for (const [given, value] of Object.entries(environment)) {
    if (!value?.trim() || names.includes(given) || OTHER_VARIABLES.includes(given)) continue;
    const name = given.toUpperCase().replace(/[.-]/g, "_");
    if (SERVICE_LINK.test(`${name}=${value}`)) continue;
    const closest = nearest(name, names) ?? "";
    const isNear = distance(name, closest) <= 2;
    const flag = FLAGS.find((own) => name === PREFIX + own.toUpperCase().replaceAll("-", "_"));
    if (flag) problems.errors.push(`${given} is not a setting. Use the flag --${flag}.`);
    else if (name.startsWith(PREFIX) || (isNear && closest.startsWith(PREFIX)))
      problems.errors.push(
        `${given} is not a setting. ${isNear ? `Did you mean ${closest}?` : hintFor(name, names, "docs/configuration.md lists them.")}`,
      );
    else if (isNear && !environment[closest]) problems.warnings.push(`${given} is not read. Did you mean ${closest}?`);
  }
  return problems;
}

/** An error for each item of a list setting that is not one of `known`. */
export function unknownItems(setting: Setting<string[]>, settings: Settings, known: readonly string[]): string[] {
  return settings
    .get(setting)
    .filter((item) => !known.includes(item))
    .map((item) => `${setting.name}: ${quoted(item)} is not known. ${hintFor(item, known)}`);
}
