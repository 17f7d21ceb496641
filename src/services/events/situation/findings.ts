import type { Source } from "../../../../gen/worldmon/core/v1/types_pb.js";
import type { Event_Kind } from "../../../../gen/worldmon/events/v1/event_pb.js";
import type { GetSituationRequest } from "../../../../gen/worldmon/events/v1/situation_pb.js";
import type { TravelAdvisory } from "../../../../gen/worldmon/intelligence/v1/advisories_pb.js";
import type { CiiScore } from "../../../../gen/worldmon/intelligence/v1/intelligence_pb.js";
import type { Area } from "../../../datasets/area.js";
import type { Match } from "../../../datasets/events/selection.js";
import type { KindCoverage } from "../../../ingest/kind-coverage.js";
import type { Period } from "../../../store/history.js";
import type { KindEvents } from "./events.js";
import type { People } from "./people.js";

export const MAX_EVENTS = 15;
export const MAX_COUNTRIES = 5;

export const PARTS = ["events", "usual", "risks", "advisories", "people"] as const;
export type Part = (typeof PARTS)[number];

/** All that was found, before it is cut to size. A part that failed is undefined. */
export interface Findings {
  request: GetSituationRequest;
  areas: readonly Area[] | undefined;
  period: Period;
  /** `as_of`, or now. */
  momentMs: number;
  isSample: boolean;
  record: { coverage: KindCoverage[]; kinds: KindEvents[] } | undefined;
  worst: Match[];
  usual: Map<Event_Kind, number | undefined> | undefined;
  /** One more than MAX_COUNTRIES when there are more. */
  countries: string[];
  scores: CiiScore[] | undefined;
  /** Set when past scores were old at `as_of`. */
  riskNote: string | undefined;
  advisories: readonly TravelAdvisory[] | undefined;
  people: People | undefined;
  /** Each failed part's cause. */
  failures: ReadonlyMap<Part, string>;
  sources: Source[];
}
