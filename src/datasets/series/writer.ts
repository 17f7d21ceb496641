import type { DescMessage, MessageShape } from "@bufbuild/protobuf";
import type { Source } from "../../../gen/worldmon/core/v1/types_pb.js";
import { floorTo, HOUR_MS, MINUTE_MS, SECOND_MS } from "../../base/time.js";
import type { Deps } from "../../request/domain.js";
import { StoreError } from "../../store/error.js";
import type { Assessment, LeaseClaim, SeriesHistory, SeriesPoint } from "../../store/history.js";
import { isSameAnswer, packAnswer, unpackAnswer } from "./answers.js";
import { computedKey, fetchedKey, lastPoints, seriesKey } from "./keys.js";
import type { Subject } from "./subject.js";

export type Answer<Schema extends DescMessage> = MessageShape<Schema> & { sources: Source[] };

/** How often an unchanged answer is noted as computed. */
const NOTE_EVERY_MS = 5 * MINUTE_MS;
/** Another process or thread may record too, so the latest record is read again after this long. */
const TRUST_LATEST_MS = SECOND_MS;

/** Bounds the memory that requests hold while the store hangs. */
const MAX_QUEUED = 1000;

interface Latest<Schema extends DescMessage> {
  stored: Assessment;
  answer: MessageShape<Schema>;
  readAtMs: number;
}

/** Writes one subject's answers when they change, and its points when they change and once an hour. */
export class AnswerWriter<Schema extends DescMessage> {
  #latest: Latest<Schema> | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #queued = 0;

  constructor(
    private readonly subject: Subject<Schema>,
    private readonly history: SeriesHistory,
    private readonly deps: Pick<Deps, "clock">,
  ) {}

  /** When the answer was recorded, if that is known without asking the store. */
  recordedAt(answer: Answer<Schema>): number | undefined {
    const latest = this.#latest;
    if (!latest || Math.abs(this.deps.clock.now() - latest.readAtMs) >= TRUST_LATEST_MS) return undefined;
    if (!isSameAnswer(this.subject.schema, latest.answer, answer)) return undefined;
    latest.answer = answer;
    return latest.stored.recordedAtMs;
  }

  /** True when any process has recorded or confirmed an answer in the last few minutes of this hour. */
  async isUpToDate(): Promise<boolean> {
    const endMs = this.deps.clock.now();
    const startMs = Math.max(endMs - NOTE_EVERY_MS, floorTo(endMs, HOUR_MS));
    return (await lastPoints(this.history, [computedKey(this.subject.name)], { startMs, endMs })).length > 0;
  }

  /** Resolves to the time of the answer's record. Of many callers with one new answer, only the first writes. */
  async write(answer: Answer<Schema>, lease?: LeaseClaim): Promise<number> {
    if (this.#queued >= MAX_QUEUED) throw new StoreError("locked", "Earlier writes have not finished.");
    this.#queued++;
    const written = this.#queue.then(() => this.recordedAt(answer) ?? this.#write(answer, lease));
    this.#queue = written.catch(() => undefined).then(() => this.#queued--);
    return written;
  }

  async #write(answer: Answer<Schema>, lease: LeaseClaim | undefined): Promise<number> {
    const { subject, history } = this;
    const { name, schema } = subject;
    // A damaged record must not keep later ones from being written.
    const stored = await history.assessment(name).catch(unlessDamaged);
    const before = stored && this.#answerIn(stored);
    const isNew = !isSameAnswer(schema, before, answer);
    const assessment = isNew ? { name, bytes: await packAnswer(schema, answer) } : undefined;

    const nowMs = this.deps.clock.now();
    const thisHour = { startMs: floorTo(nowMs, HOUR_MS), endMs: nowMs };
    const [computed] = await lastPoints(history, [computedKey(name)], thisHour);
    if (isNew || !computed || nowMs - computed.atMs >= NOTE_EVERY_MS) {
      const points = this.#pointsOf(answer, computed && before, nowMs);
      await history.record({ ...(assessment && { assessment }), points }, lease);
    }

    const latest = isNew ? await history.assessment(name) : stored;
    // Another writer came between, so the latest record is not this answer's.
    if (!latest || (assessment && !assessment.bytes.equals(latest.bytes))) return this.#write(answer, lease);
    this.#latest = { stored: latest, answer, readAtMs: nowMs };
    return latest.recordedAtMs;
  }

  #answerIn(stored: Assessment): MessageShape<Schema> | undefined {
    const known = this.#latest;
    if (known && Buffer.compare(known.stored.bytes, stored.bytes) === 0) return known.answer;
    return unpackAnswer(this.subject.schema, stored);
  }

  /** Leaves out the values that `before` has too. */
  #pointsOf(answer: Answer<Schema>, before: MessageShape<Schema> | undefined, atMs: number): SeriesPoint[] {
    const { name, formulaVersion, values } = this.subject;
    // Another version's values are in other series.
    const isSameFormula = before && (!("formulaVersion" in before) || before.formulaVersion === formulaVersion);
    const known = new Map(isSameFormula ? values?.(before) : undefined);
    const points = [{ series: computedKey(name), atMs, value: 1 }];
    if (!values) return points;
    for (const [id, value] of values(answer)) {
      if (value !== undefined && Number.isFinite(value) && value !== known.get(id))
        points.push({ series: seriesKey(id, formulaVersion), atMs, value });
    }
    for (const { provider, fetchedAt } of answer.sources)
      if (fetchedAt !== undefined) points.push({ series: fetchedKey(name, provider), atMs, value: Number(fetchedAt) });
    return points;
  }
}

function unlessDamaged(error: unknown): undefined {
  if (!(error instanceof StoreError && error.problem === "damaged")) throw error;
}
