import { groupBy } from "../../base/maps.js";
import type { Settings } from "../../base/settings.js";
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../../base/time.js";
import type { Provider } from "../../upstream/provider.js";
import { contactAdvice } from "../../upstream/user-agent.js";
import { aligned } from "../aligned.js";
import { diagnose } from "./diagnosis.js";
import { type Checked, type Finding, hasFailed, isSkipped } from "./finding.js";
import { isNetworkWide } from "./symptom.js";

const HEADINGS = ["FEED", "RESULT", "READ", "DROPPED", "NEWEST", "TOOK"];

export function reportOf(
  findings: Finding[],
  providers: readonly Provider[],
  settings: Settings,
  nowMs: number,
): string {
  const checked = findings.filter((finding): finding is Checked => !isSkipped(finding));
  const failed = checked.filter(hasFailed);
  const skipped = findings.filter(isSkipped);
  const contact = settings.sandbox ? undefined : contactAdvice(settings);
  const keys = providers.flatMap(({ id, settings: own = [] }) =>
    own
      .filter((setting) => setting.signupUrl && !settings.text(setting))
      .map(({ name, about, signupUrl }) => [id, `${name}: ${about} ${signupUrl}`]),
  );
  return [
    settings.sandbox && "Sandbox: these are invented samples, and no provider was called.",
    checked.length > 0 && aligned([HEADINGS, ...checked.map((finding) => rowOf(finding, nowMs))]).join("\n"),
    failures(failed, settings),
    section("Not checked", causes(skipped)),
    section("Keys that would help", keys),
    contact && `Some providers turn away callers that name no contact: ${contact}.`,
    isNetworkWide(checked) &&
      "Nearly every provider fails in the same way, so look first at what they share: this machine's network, proxy or gateway.",
    `${checked.length - failed.length} passed, ${failed.length} failed, ${skipped.length} not checked.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** Feeds with the same diagnosis are listed together, so that a network that is down is explained once. */
function failures(failed: Checked[], settings: Settings): string {
  const byAdvice = groupBy(failed, (finding) => {
    const { cause, fix } = diagnose(finding, settings);
    return `Likeliest cause: ${cause}\n  Fix: ${fix}`;
  });
  return [...byAdvice].map(([advice, some]) => `${section("Failed", causes(some))}\n  ${advice}`).join("\n\n");
}

function causes(findings: Finding[]): string[][] {
  return findings.map(({ id, cause = "" }) => [id, printable(cause)]);
}

function rowOf({ id, result, read, dropped, dataAtMs, tookMs }: Checked, nowMs: number): string[] {
  const newest = dataAtMs === undefined ? "-" : ageOf(nowMs - dataAtMs);
  return [id, result, String(read ?? "-"), String(dropped ?? "-"), newest, `${(tookMs / SECOND_MS).toFixed(1)} s`];
}

function ageOf(ms: number): string {
  const [unitMs, unit] = ms < 2 * HOUR_MS ? [MINUTE_MS, "min"] : ms < 2 * DAY_MS ? [HOUR_MS, "h"] : [DAY_MS, "days"];
  return `${Math.floor(ms / unitMs)} ${unit} ago`;
}

function section(title: string, rows: string[][]): string {
  return rows.length === 0 ? "" : [`${title}:`, ...aligned(rows)].join("\n  ");
}

/** A cause can quote a provider, so terminal control characters are removed. */
function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Cf}]+/gu, " ");
}
