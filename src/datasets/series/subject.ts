import type { DescMessage, MessageShape } from "@bufbuild/protobuf";
import { type Source, Source_State as State } from "../../../gen/worldmon/core/v1/types_pb.js";
import type { Provider } from "../../upstream/provider.js";

export interface SeriesName {
  readonly id: string;
  readonly name: string;
  readonly unit: string;
}

/** A computed answer that history keeps, and the series that are drawn from it. */
export interface Subject<Schema extends DescMessage = DescMessage> {
  /** Stored with each record, so it never changes. */
  readonly name: string;
  /** The reply's message. It has `sources`. */
  readonly schema: Schema;
  /** Raise it when values stop being comparable with earlier ones. */
  readonly formulaVersion: number;
  /** How often it is computed when nobody asks. At most half an hour, so that every hour has a point. */
  readonly everyMs: number;
  readonly providers: readonly Provider[];
  series?(): readonly SeriesName[];
  /** By series id. A value that is unknown, or rests on a failing provider, is left out or undefined. */
  values?(answer: MessageShape<Schema>): readonly (readonly [id: string, value: number | undefined])[];
}

export function defineSubject<Schema extends DescMessage>(subject: Subject<Schema>): Subject<Schema> {
  return subject;
}

/** False when the provider gave nothing, or an old copy, which says nothing of the present. */
export function isCurrent(sources: readonly Source[], providerId: string): boolean {
  const state = sources.find(({ provider }) => provider === providerId)?.state;
  return state === State.FRESH || state === State.PARTIAL || state === State.SAMPLE;
}
