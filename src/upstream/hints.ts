import type { Settings } from "../base/settings.js";
import { Failure } from "./failure.js";
import type { Endpoint, Provider } from "./provider.js";
import { contactAdvice } from "./user-agent.js";

const RESET_CODES = ["ECONNRESET", "UND_ERR_SOCKET"];

/** Adds the likely cause to a failure, where what is known of the provider suggests one. */
export function withHint(failure: Failure, provider: Provider, endpoint: Endpoint, settings: Settings): Failure {
  const hint = hintFor(failure, provider, endpoint, settings);
  return hint ? new Failure(failure.kind, `${failure.message}; ${hint}`, failure.details) : failure;
}

function hintFor(
  { kind, details }: Failure,
  provider: Provider,
  endpoint: Endpoint,
  settings: Settings,
): string | undefined {
  const looksBlocked = kind === "timeout" || details.status === 403 || details.status === 406;
  // A missing contact also shows as a reset connection or as throttling, but not as a 5xx or a failure to connect.
  if (provider.needsContact && (looksBlocked || RESET_CODES.includes(details.code ?? "") || kind === "rate_limited")) {
    const advice = contactAdvice(settings);
    if (advice) return `it may not answer without a contact: ${advice}`;
  }
  const blocks = provider.blocksCloudAddresses;
  if (looksBlocked && (blocks === true || blocks?.endpoint === endpoint.id))
    return "it is known to block cloud addresses: if this server has one, call it through another network with HTTPS_PROXY";
  return undefined;
}
