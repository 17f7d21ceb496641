// Turns findings into a reply of bounded size.
import { create, toJsonString } from "@bufbuild/protobuf";
import { type Source, SourceSchema, Source_State as State } from "../../../../gen/worldmon/core/v1/types_pb.js";
import { Event_LocationPrecision } from "../../../../gen/worldmon/events/v1/event_pb.js";
import {
  type GetSituationResponse,
  GetSituationResponseSchema,
} from "../../../../gen/worldmon/events/v1/situation_pb.js";
import { shortened } from "../../../base/errors.js";
import { round } from "../../../base/numbers.js";
import { compareText } from "../../../base/order.js";
import type { Match } from "../../../datasets/events/selection.js";
import { ISSUER_NAMES, travelAdvisories } from "../../../datasets/travel-advisories.js";
import { riskOf } from "./countries.js";
import { startsIn } from "./events.js";
import { type Findings, MAX_COUNTRIES, MAX_EVENTS, PARTS } from "./findings.js";
import { areaText, type Limits, leftOutOf, notCoveredOf, summaryOf } from "./words.js";

/** 16,000, less room for the notes that MCP adds. */
const MAX_CHARACTERS = 15_800;
const MAX_TITLE = 200;
const MAX_URL = 300;

/** From the fullest reply to the barest. The first that fits is given. */
function* limitsToTry(): Iterable<Limits> {
  for (let events = MAX_EVENTS; events >= 8; events--)
    yield { events, countries: MAX_COUNTRIES, advisories: 8, noteLength: 240 };
  for (let events = 10; events >= 5; events--) yield { events, countries: 3, advisories: 6, noteLength: 120 };
  for (let events = 8; events >= 1; events--) yield { events, countries: 1, advisories: 2, noteLength: 60 };
}
const BAREST: Limits = { events: 0, countries: 0, advisories: 0, noteLength: 30 };

export function replyOf(findings: Findings): GetSituationResponse {
  for (const limits of limitsToTry()) {
    const reply = within(limits, findings);
    if (charactersOf(reply) <= MAX_CHARACTERS) return reply;
  }
  return within(BAREST, findings);
}

/** In its longest form, with times in ISO 8601 as MCP gives them. */
function charactersOf(reply: GetSituationResponse): number {
  const json = toJsonString(GetSituationResponseSchema, reply, { alwaysEmitImplicit: true, useProtoFieldName: true });
  return json.replace(/":"-?\d{1,24}"/g, '":"2000-01-01T00:00:00.000Z"').length;
}

/** A link that is cut would lead nowhere. */
const linkOf = (url: string): string => (url.length <= MAX_URL ? url : "");

function within(limits: Limits, findings: Findings): GetSituationResponse {
  const { period, scores, people } = findings;
  const countries = findings.countries.slice(0, limits.countries);
  const advisories = [
    ...new Set(countries.flatMap((code) => findings.advisories?.filter((one) => one.countries.includes(code)) ?? [])),
  ].filter(({ advice }) => advice);
  const reply = create(GetSituationResponseSchema, {
    area: areaText(findings),
    start: BigInt(period.startMs),
    end: BigInt(period.endMs),
    events: findings.worst.slice(0, limits.events).map((match) => eventOf(match, findings)),
    counts: countsOf(findings),
    risks: scores ? countries.map((country, index) => riskOf(country, scores, index === 0)) : [],
    advisories: advisories.slice(0, limits.advisories).map(({ issuer, destination, advice, updatedAt, url }) => ({
      issuer: ISSUER_NAMES[issuer],
      destination: shortened(destination, MAX_TITLE),
      advice: shortened(advice, MAX_TITLE),
      updatedAt,
      url: linkOf(url),
    })),
    people: people?.inArea,
    failedParts: PARTS.filter((part) => findings.failures.has(part)),
  });
  reply.summary = summaryOf(findings, reply);
  reply.notCovered = notCoveredOf(findings, reply, limits);
  reply.leftOut = leftOutOf(findings, reply, limits, advisories.length);
  reply.sources = sourcesOf(findings, reply, limits);
  return reply;
}

function eventOf({ stored: { event }, distanceKm }: Match, { people }: Findings) {
  const { id, kind, severity, confidence, title, status, startedAt, location, locationPrecision, provider } = event;
  return {
    id,
    kind,
    severity,
    confidence,
    title: shortened(title, MAX_TITLE),
    status,
    startedAt,
    location:
      location && locationPrecision !== Event_LocationPrecision.COUNTRY
        ? { latitude: round(location.latitude, 3), longitude: round(location.longitude, 3) }
        : undefined,
    distanceKm: distanceKm && round(distanceKm, 1),
    peopleWithin50Km: people?.nearEvents.get(id),
    provider,
    url: linkOf(event.url),
  };
}

/** A kind that was not wholly recorded never gets a 0. */
function countsOf({ record, usual, period }: Findings) {
  return (record?.kinds ?? []).flatMap(({ kind, matches, isCut }) => {
    const complete = !isCut && !!record?.coverage.find((row) => row.kind === kind)?.complete;
    const started = matches.filter((match) => startsIn(period, match)).length;
    return complete || matches.length > 0
      ? { kind, count: matches.length, started, usual: usual?.get(kind), complete }
      : [];
  });
}

/** In full, the sources alone could fill the reply. */
function sourcesOf({ sources, people }: Findings, reply: GetSituationResponse, { noteLength }: Limits): Source[] {
  const cited = new Set([
    ...reply.events.map(({ provider }) => provider),
    ...reply.risks.flatMap(({ providers }) => providers),
    ...(reply.advisories.length > 0 ? [travelAdvisories.id] : []),
    ...(reply.people?.providers ?? []),
    ...(reply.events.some(({ peopleWithin50Km }) => peopleWithin50Km !== undefined) ? (people?.providers ?? []) : []),
  ]);
  return sources
    .toSorted((a, b) => compareText(a.provider, b.provider))
    .map((source) => {
      const { provider, state } = source;
      const note = state === State.FRESH || state === State.SAMPLE ? "" : shortened(source.note, noteLength);
      return cited.has(provider) ? { ...source, note } : create(SourceSchema, { provider, state, note });
    });
}
