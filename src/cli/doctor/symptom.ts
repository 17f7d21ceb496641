import { groupBy } from "../../base/maps.js";
import { type Checked, hasFailed } from "./finding.js";

export type Symptom =
  | "dns"
  | "connection"
  | "proxy"
  | "certificate"
  | "certificate dates"
  | "wrong server"
  | "stall"
  | "unauthorized"
  | "forbidden"
  | "not acceptable"
  | "throttled"
  | "web page"
  | "outage"
  | "changed"
  | "implausible"
  | "outdated";

/** By Node's and undici's error codes. The first match counts. */
const BY_CODE: readonly [RegExp, Symptom][] = [
  [/^(ENOTFOUND|EAI_)/, "dns"],
  // undici reports a refused tunnel as an abort.
  [/^UND_ERR_(ABORTED|PRX)/, "proxy"],
  [/^CERT_(HAS_EXPIRED|NOT_YET_VALID)/, "certificate dates"],
  [/ALTNAME|WRONG_VERSION|PACKET_LENGTH|^EPROTO/, "wrong server"],
  [/CERT|UNABLE_TO_VERIFY/, "certificate"],
  [/TIMEOUT|TIMEDOUT/, "stall"],
];

const BY_STATUS: Readonly<Record<number, Symptom>> = {
  401: "unauthorized",
  402: "unauthorized",
  403: "forbidden",
  406: "not acceptable",
  407: "proxy",
  408: "stall",
  429: "throttled",
  451: "forbidden",
  511: "web page",
};

/** Classifies a failed check. A partial load and a paused endpoint have only a message, so that is matched too. */
export function symptomOf(finding: Checked): Symptom {
  const { result, cause = "", isChallenge, isWebPage, lastStatus = 0 } = finding;
  const status =
    finding.status ?? Number(/\banswered (\d{3})\b/.exec(cause)?.[1] ?? (lastStatus >= 400 ? lastStatus : 0));
  if (result === "outdated" || result === "implausible") return result;
  if (isChallenge) return "web page";
  if (result === "rate_limited") return "throttled";
  if (BY_STATUS[status]) return BY_STATUS[status];
  // Some providers answer a wrong key with a 400, or in the body of a 200.
  if (/(api|map)[ _-]?key|(invalid|wrong|expired)[ _-](key|token)|credential/i.test(cause)) return "unauthorized";
  // A socket's handshake was answered with a page.
  if (status === 200) return "web page";
  if (status) return status >= 500 ? "outage" : "changed";
  const code = /(?:cannot be reached|broke off its reply) \(([^)]*)\)/.exec(cause)?.[1];
  if (code !== undefined) return BY_CODE.find(([pattern]) => pattern.test(code))?.[1] ?? "connection";
  if (result === "timeout" || cause.includes("timed out")) return "stall";
  if (isWebPage || cause.includes("web page")) return "web page";
  return result === "unreachable" || result === "partial" ? "outage" : "changed";
}

const MIN_PROVIDERS = 4;
const NEARLY_ALL = 0.8;

/** Providers do not fail together, so a symptom that nearly all show is a local network problem. */
export function isNetworkWide(checked: Checked[]): boolean {
  const providersOf = (some: Checked[]): number => new Set(some.map(({ provider }) => provider)).size;
  const total = providersOf(checked);
  const bySymptom = groupBy(checked.filter(hasFailed), symptomOf);
  return total >= MIN_PROVIDERS && [...bySymptom.values()].some((some) => providersOf(some) >= NEARLY_ALL * total);
}
