import type { Settings } from "../base/settings.js";
import { Failure } from "../upstream/failure.js";
import { type Provider, whySwitchedOff } from "../upstream/provider.js";
import type { RequestContext } from "./context.js";
import type { Contribution } from "./source-report.js";

/** Credits data that ships with the server. False, and the data must not be used, when its provider is switched off. */
export function useBundled(
  context: RequestContext,
  provider: Provider,
  settings: Settings,
  about: Contribution,
): boolean {
  const why = whySwitchedOff(provider, settings);
  context.report(provider, why ? { failure: new Failure("not_configured", why) } : { ...about, bundled: true });
  return why === undefined;
}
