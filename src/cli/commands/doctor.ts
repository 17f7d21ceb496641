import { type App, createApp } from "../../app.js";
import { quoted, UsageError } from "../../base/errors.js";
import { hintFor } from "../../base/nearest.js";
import type { Environment } from "../../base/settings.js";
import { defaultTiming } from "../../base/timing.js";
import { allProviders } from "../../providers/registry.js";
import type { Provider } from "../../upstream/provider.js";
import { readFlags, storeFlags } from "../command.js";
import { examine, planFor } from "../doctor/examine.js";
import { type Finding, hasFailed, isSkipped } from "../doctor/finding.js";
import { observing, withObserved } from "../doctor/observer.js";
import { Recorder } from "../doctor/recorder.js";
import { reportOf } from "../doctor/report.js";
import { examineStream } from "../doctor/stream.js";

const USAGE = `Usage: worldmon doctor [PROVIDER...] [--record DIR] [--data-dir .worldmon] [--sandbox]

Loads each provider's feeds once from this machine, and says whether what came back is plausible.
For a failure it gives the likeliest cause and the fix, and exits with 1.

  --record DIR  Save the replies, with secrets removed, for a bug report
  --data-dir    The server's, so that the calls count against the same quotas`;

const PROVIDERS_AT_ONCE = 6;

export async function run(args: string[], environment: Environment): Promise<number> {
  const options = { ...storeFlags(environment), record: { type: "string" } } as const;
  const parsed = readFlags(USAGE, { args, options, allowPositionals: true });
  if (!parsed) return 0;
  const { record, sandbox, "data-dir": dataDir } = parsed.values;
  const named = new Set(parsed.positionals.map(providerOf));
  const providers = allProviders.filter((provider) => named.size === 0 || named.has(provider));
  const recorder = record === undefined ? undefined : await Recorder.open(record);
  const app = await createApp({
    environment,
    sandbox,
    dataDir,
    domains: [],
    timing: { ...defaultTiming, paced: !sandbox, background: false },
    wrapTransport: (transport) => observing(recorder?.wrap(transport) ?? transport),
  });
  try {
    const byProvider = await examineAll(app, providers, named.size > 0, recorder);
    const findings = byProvider.flat();
    console.log(reportOf(findings, providers, app.settings, app.clock.now()));
    if (recorder) console.log(`Replies are in ${record}. Read them before you share them.`);
    // A run that skipped what it was asked to check must not exit with success.
    const isUnanswered = (named.size > 0 ? byProvider : [findings]).some((some) => some.every(isSkipped));
    return isUnanswered || findings.some(hasFailed) ? 1 : 0;
  } finally {
    await app.close();
  }
}

function providerOf(name: string): Provider {
  const provider = allProviders.find(({ id }) => id === name.toLowerCase());
  if (provider) return provider;
  const ids = allProviders.map(({ id }) => id);
  throw new UsageError(`There is no provider ${quoted(name)}. ${hintFor(name, ids)}`);
}

/** Several providers at once, but each one's feeds in turn. Progress goes to stderr, which leaves stdout to the report. */
async function examineAll(
  app: App,
  providers: readonly Provider[],
  areNamed: boolean,
  recorder: Recorder | undefined,
): Promise<Finding[][]> {
  const plans = providers.map((provider) => ({ ...planFor(provider, app.settings, areNamed), found: [] as Finding[] }));
  const total = plans.flatMap(({ feeds }) => feeds).length + plans.filter(({ stream }) => stream).length;
  const waiting = [...plans];
  let done = 0;
  const announced = (finding: Finding): Finding => {
    console.error(`[${++done}/${total}] ${finding.id}: ${finding.result}`);
    return finding;
  };
  const work = async (): Promise<void> => {
    for (let plan = waiting.shift(); plan; plan = waiting.shift()) {
      for (const feed of plan.feeds) {
        const check = (): Promise<Finding> => withObserved(() => examine(feed, app));
        plan.found.push(announced(await (recorder?.record(feed, app, check) ?? check())));
      }
      if (plan.stream) plan.found.push(announced(await examineStream(plan.stream, app.streams)));
    }
  };
  try {
    await Promise.all(Array.from({ length: PROVIDERS_AT_ONCE }, work));
  } finally {
    // When a recording cannot be written, the other workers stop too.
    waiting.length = 0;
  }
  return plans.map(({ found, skips }) => [...found, ...skips]);
}
