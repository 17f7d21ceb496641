import { create, type DescMessage, type MessageInitShape } from "@bufbuild/protobuf";
import { type HistoryRecord, HistoryRecordSchema } from "../../../gen/worldmon/core/v1/types_pb.js";
import { invalid, messageOf } from "../../base/errors.js";
import { isoSecond, MINUTE_MS, SECOND_MS } from "../../base/time.js";
import { waitAtMost } from "../../base/waiting.js";
import type { RequestContext } from "../../request/context.js";
import type { Deps } from "../../request/domain.js";
import { needHistory, sealAsOf } from "../../request/history.js";
import type { Job } from "../../request/job.js";
import { unpackAnswer } from "./answers.js";
import { computedKey, lastPoints } from "./keys.js";
import type { Subject } from "./subject.js";
import { subjectsWithSeries } from "./subjects.js";
import { type Answer, AnswerWriter } from "./writer.js";

export type Recorded<Schema extends DescMessage> = Answer<Schema> & { record?: HistoryRecord | undefined };

const NOT_RECORDED =
  "This answer could not be recorded, so as_of may not bring it back. The server's log has the cause.";
/** An answer is old once this many scheduled computations in a row are missing. */
const MISSED_TURNS = 2;

const jobIdOf = ({ name }: Pick<Subject, "name">): string => `record-${name}`;

/** Whether the job records points of a series. */
export const hasSeries = ({ id }: Job): boolean => subjectsWithSeries.some((subject) => jobIdOf(subject) === id);

/**
 * Gives a subject's answer, now or as of a past time. `compute` makes the whole answer, and the service filters what
 * this returns, so that any filter works on any past answer.
 */
export class Recorder<Schema extends DescMessage> {
  readonly #writer: AnswerWriter<Schema> | undefined;
  #warnedAtMs = 0;

  constructor(
    private readonly subject: Subject<Schema>,
    private readonly deps: Deps,
    private readonly compute: (context: RequestContext) => Promise<MessageInitShape<Schema>>,
  ) {
    const { history } = deps.store;
    this.#writer = history && new AnswerWriter(subject, history.series, deps);
  }

  async answer(asOf: bigint | undefined, context: RequestContext): Promise<Recorded<Schema>> {
    if (asOf !== undefined) return this.#recall(Number(asOf), context);
    const answer = await this.#computeWithSources(context);
    return Object.assign({}, answer, { record: this.#writer && (await this.#record(answer, this.#writer)) });
  }

  /** Computes and records on a schedule, unless a request has just done so. */
  job(): Job {
    return {
      id: jobIdOf(this.subject),
      everyMs: this.subject.everyMs,
      run: async (context, lease) => {
        if (!this.#writer || (await this.#writer.isUpToDate())) return;
        await this.#writer.write(await this.#computeWithSources(context), lease);
      },
    };
  }

  async #computeWithSources(context: RequestContext): Promise<Answer<Schema>> {
    const { schema, providers } = this.subject;
    const answer = create(schema, await this.compute(context));
    return Object.assign(answer, { sources: context.sourceReport.sources(this.deps.settings.sandbox, providers) });
  }

  /** A full disk must not hide the present, so an answer that cannot be recorded is served, and says so. */
  async #record(answer: Answer<Schema>, writer: AnswerWriter<Schema>): Promise<HistoryRecord> {
    const { clock, log, secrets, timing } = this.deps;
    let recordedAtMs = writer.recordedAt(answer);
    let cause = "the store did not answer in time";
    if (recordedAtMs === undefined) {
      const written = writer.write(answer).then(
        (atMs) => (recordedAtMs = atMs),
        (error: unknown) => (cause = secrets.redact(messageOf(error))),
      );
      await waitAtMost(written, timing.refreshWaitMs);
    }
    if (recordedAtMs !== undefined) return create(HistoryRecordSchema, { recordedAt: BigInt(recordedAtMs) });
    if (Math.abs(clock.now() - this.#warnedAtMs) >= MINUTE_MS) {
      this.#warnedAtMs = clock.now();
      log.warn({ subject: this.subject.name, cause }, "an answer could not be recorded");
    }
    return create(HistoryRecordSchema, { note: NOT_RECORDED });
  }

  async #recall(asOfMs: number, context: RequestContext): Promise<Recorded<Schema>> {
    const { name, schema, everyMs } = this.subject;
    const history = needHistory(this.deps.store);
    await sealAsOf(history, asOfMs, context.nowMs);
    const stored = await history.series.assessment(name, asOfMs);
    if (!stored) throw beforeRecord(await history.series.earliest(name));
    const { recordedAtMs } = stored;
    const answer = unpackAnswer(schema, stored) as Answer<Schema>;
    const [computed] = await lastPoints(history.series, [computedKey(name)], { startMs: recordedAtMs, endMs: asOfMs });
    const computedAtMs = computed?.atMs ?? recordedAtMs;
    const ageMs = asOfMs - computedAtMs;
    const age = ageMs > MISSED_TURNS * everyMs ? ageOf(ageMs, computedAtMs) : undefined;
    context.sourceReport.restore(answer.sources, age?.note);
    const record = create(HistoryRecordSchema, { recordedAt: BigInt(recordedAtMs), ...age });
    return Object.assign({}, answer, { record });
  }
}

function ageOf(ageMs: number, computedAtMs: number): { ageSeconds: number; note: string } {
  const minutes = Math.floor(ageMs / MINUTE_MS);
  const age = minutes < 120 ? `${minutes} minutes` : `${Math.floor(minutes / 60)} hours`;
  return {
    ageSeconds: Math.floor(ageMs / SECOND_MS),
    note: `This answer was ${age} old at as_of: the server had not computed it since ${isoSecond(computedAtMs)}.`,
  };
}

function beforeRecord(earliestMs: number | undefined): Error {
  if (earliestMs === undefined)
    return invalid("as_of is before the record begins: nothing has been recorded for this operation yet.");
  const earliest = new Date(earliestMs).toISOString();
  return invalid(`as_of is before the record begins. The earliest is ${earliestMs} (${earliest}).`);
}
