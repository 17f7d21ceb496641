import { SingleBar } from "cli-progress";
import { Event_Kind as Kind } from "../../../gen/worldmon/events/v1/event_pb.js";
import { type App, createApp } from "../../app.js";
import { ApiError, quoted, UsageError } from "../../base/errors.js";
import type { Environment } from "../../base/settings.js";
import { DAY_MS, isoDate, parseUtc, SECOND_MS } from "../../base/time.js";
import { defaultTiming } from "../../base/timing.js";
import { backfillSource, type SourcePlan } from "../../ingest/backfill.js";
import type { Ingester } from "../../ingest/ingester.js";
import { missingSteps } from "../../ingest/periods.js";
import { historyDays } from "../../ingest/retention.js";
import { kindsSchema } from "../../ingest/settings.js";
import type { EventHistory, Period } from "../../store/history.js";
import { readFlags, storeFlags } from "../command.js";

const USAGE = `Usage: worldmon backfill --from DATE [--to DATE] [--kinds KIND,...] [--data-dir .worldmon] [--sandbox]

Loads past events from the providers that keep archives. It is safe while a server runs, and when it is run again it
loads only what is still missing.

  --from   The first day, as YYYY-MM-DD in UTC, or an ISO 8601 time
  --to     The last day, which is included. Default: now
  --kinds  Such as earthquake,wildfire. Default: all`;

export async function run(args: string[], environment: Environment): Promise<number> {
  const options = {
    from: { type: "string" },
    to: { type: "string" },
    kinds: { type: "string", multiple: true },
  } as const;
  const flags = readFlags(USAGE, { args, options: { ...storeFlags(environment), ...options } })?.values;
  if (!flags) return 0;
  if (flags.from === undefined) throw new UsageError(`--from is required.\n\n${USAGE}`);
  const startMs = dateOf("--from", flags.from).startMs;
  const endMs = flags.to === undefined ? Number.POSITIVE_INFINITY : dateOf("--to", flags.to).endMs;
  if (endMs < startMs) throw new UsageError("--to is before --from.");
  const kinds = kindsSchema.safeParse(flags.kinds?.join());
  if (!kinds.success) throw new UsageError(`--kinds: ${kinds.error.issues[0]?.message}`);

  const { sandbox } = flags;
  const timing = { ...defaultTiming, paced: !sandbox, background: false };
  const app = await createApp({ environment, sandbox, dataDir: flags["data-dir"], timing, helper: "backfill" });
  try {
    const { ingester } = app.ingestion;
    const { history } = app.store;
    if (!ingester || !history) throw new UsageError("Redis alone keeps no history. Set WORLDMON_DATABASE_URL.");
    checkStart(app, startMs);
    return await load(ingester, await plan(app, history.events, kinds.data, { startMs, endMs }));
  } catch (error) {
    throw error instanceof ApiError ? new UsageError(`${error.message} Run it again to go on.`) : error;
  } finally {
    await app.close();
  }
}

/** A date stands for its whole day. */
function dateOf(flag: string, text: string): Period {
  const startMs = parseUtc(text);
  if (startMs === undefined) throw new UsageError(`${flag}: ${quoted(text)} is not a date. Write it as YYYY-MM-DD.`);
  return { startMs, endMs: text.includes(":") ? startMs : startMs + DAY_MS - 1 };
}

function checkStart({ clock, settings }: App, startMs: number): void {
  if (startMs > clock.now()) throw new UsageError("--from is in the future.");
  const days = settings.get(historyDays);
  if (days > 0 && startMs < clock.now() - days * DAY_MS)
    throw new UsageError(
      `History is kept for ${days} days, so events from before ${isoDate(clock.now() - (days - 1) * DAY_MS)} would be removed again. ` +
        `Raise ${historyDays.name}, here and for the server, or set it to 0.`,
    );
}

/** Also says what cannot be loaded. */
async function plan(app: App, events: EventHistory, asked: readonly Kind[], period: Period): Promise<SourcePlan[]> {
  const nowMs = app.clock.now();
  const wanted = asked.length > 0 ? [...new Set(asked)] : app.ingestion.kinds.map(({ kind }) => kind);
  const kinds = app.ingestion.kinds.filter(
    ({ kind, sources }) => wanted.includes(kind) && sources.some(({ archive }) => archive),
  );
  const without = wanted.filter((kind) => !kinds.some((own) => own.kind === kind));
  if (without.length > 0)
    console.log(`No provider keeps an archive of: ${without.map((kind) => Kind[kind]).join(", ")}.`);
  const plans: SourcePlan[] = [];
  for (const kind of kinds) {
    for (const source of kind.sources) {
      const startsAtMs = source.archive?.startsAtMs(nowMs);
      if (startsAtMs === undefined) continue;
      if (startsAtMs > period.startMs) console.log(`${source.id}: its archive starts on ${isoDate(startsAtMs)}.`);
      plans.push({ kind, source, steps: await missingSteps(events, source, period, nowMs) });
    }
  }
  return plans;
}

/** Exits with 1 when a configured source has steps left, or when there was no source to read. */
async function load(ingester: Ingester, plans: readonly SourcePlan[]): Promise<number> {
  let [hasRead, isIncomplete] = [false, false];
  for (const plan of plans) {
    const { source, steps } = plan;
    const format = `${source.id} [{bar}] {value}/{total} reads, {eta_formatted} left {status}`;
    const bar = new SingleBar({ format, clearOnComplete: true, linewrap: true });
    bar.start(steps.length, 0, { status: "" });
    const { revisions, missing, cause, isNotConfigured } = await backfillSource(ingester, plan, {
      onStep: () => bar.increment({ status: "" }),
      onWait: (ms) => bar.update({ status: `(waiting ${Math.ceil(ms / SECOND_MS)} s for the provider's limit)` }),
    }).finally(() => bar.stop());
    const done = `${steps.length - missing} of ${steps.length} reads, ${revisions} new or revised events.`;
    const result = isNotConfigured ? "skipped." : steps.length === 0 ? "nothing is missing." : done;
    console.log([`${source.id}:`, result, cause].filter(Boolean).join(" "));
    hasRead ||= !isNotConfigured;
    isIncomplete ||= missing > 0 && !isNotConfigured;
  }
  if (isIncomplete) console.log("Some of the period is missing. Run the same command again to load it.");
  return isIncomplete || !hasRead ? 1 : 0;
}
