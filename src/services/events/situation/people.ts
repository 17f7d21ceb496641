// How many people live in a situation's area, and near its events.
import { create } from "@bufbuild/protobuf";
import { type Event, Event_LocationPrecision } from "../../../../gen/worldmon/events/v1/event_pb.js";
import { type SituationPeople, SituationPeopleSchema } from "../../../../gen/worldmon/events/v1/situation_pb.js";
import type { Settings } from "../../../base/settings.js";
import { Slice } from "../../../base/slices.js";
import type { Area } from "../../../datasets/area.js";
import { estimateExposure } from "../../../datasets/exposure.js";
import { boxHolds } from "../../../geo/box.js";
import { cover } from "../../../geo/cover.js";
import { populationMap, type Settlements } from "../../../geo/geodata.js";
import { geonames } from "../../../providers/geonames/index.js";
import { worldBank, worldBankLatest } from "../../../providers/world-bank/index.js";
import { useBundled } from "../../../request/bundled.js";
import type { RequestContext } from "../../../request/context.js";

const NEAR_KM = 50;
/** The widest circle for which rural people are estimated too. */
const MAX_CIRCLE_KM = 2000;
/** The most exact tests of a settlement against an area. */
const MAX_TESTS = 50_000;
const PRECISE: readonly unknown[] = [Event_LocationPrecision.EXACT, Event_LocationPrecision.TOWN];

export interface People {
  /** Undefined for the world, and for an area with too many settlements to test. */
  inArea: SituationPeople | undefined;
  /** By event id. */
  nearEvents: Map<string, number>;
  providers: string[];
}

export async function peopleOf(
  areas: readonly Area[] | undefined,
  events: readonly Event[],
  context: RequestContext,
  settings: Settings,
): Promise<People> {
  if (!useBundled(context, geonames, settings, {})) throw context.toUnavailableError();
  const [map, { value: rows = [] }] = await Promise.all([
    populationMap(),
    context.read(worldBankLatest, "SP.POP.TOTL"),
  ]);
  const populations = new Map(rows.map(({ countryCode, value }) => [countryCode, value]));
  const providers = rows.length > 0 ? [geonames.id, worldBank.id] : [geonames.id];

  const nearEvents = new Map<string, number>();
  const slice = new Slice();
  for (const { id, location, locationPrecision } of events) {
    if (!location || !PRECISE.includes(locationPrecision)) continue;
    const { exposedPopulation, settlementsOnly } = estimateExposure(map, populations, location, NEAR_KM);
    if (!settlementsOnly) nearEvents.set(id, rough(exposedPopulation));
    if (slice.spent()) await slice.next();
  }

  async function inArea(): Promise<SituationPeople | undefined> {
    if (!areas) return undefined;
    const { country, centre, radiusKm = 0 } = areas.length === 1 ? (areas[0] as Area) : ({} as Partial<Area>);
    const row = radiusKm === 0 && rows.find(({ countryCode }) => countryCode === country);
    if (row) return people(Math.round(row.value), `The country's population in ${row.year}.`, [worldBank.id]);
    const circle = centre && radiusKm > 0 && radiusKm <= MAX_CIRCLE_KM;
    const estimate = circle && estimateExposure(map, populations, centre, radiusKm);
    if (estimate && !estimate.settlementsOnly) {
      const method = "An estimate: settlements, plus each country's other people spread evenly over its land.";
      return people(rough(estimate.exposedPopulation), method, providers);
    }
    const settled = await settledIn(map.settlements, areas);
    const method = "An estimate from settlements of 1,000 people or more. It misses those who live elsewhere.";
    return settled === undefined ? undefined : people(rough(settled), method, [geonames.id]);
  }

  return { inArea: await inArea(), nearEvents, providers };
}

/** More figures would claim a precision that an estimate lacks. */
const rough = (count: number | bigint): number => Number(Number(count).toPrecision(2));

const people = (count: number, method: string, providers: string[]): SituationPeople =>
  create(SituationPeopleSchema, { count: BigInt(count), method, providers });

/** A settlement in several of the areas counts once. */
async function settledIn(settlements: Settlements, areas: readonly Area[]): Promise<number | undefined> {
  const { latitudes, longitudes, populations, countries } = settlements;
  const bounds = cover(areas.flatMap(({ boxes }) => boxes));
  const slice = new Slice();
  let [total, tests] = [0, 0];
  for (let index = 0; index < populations.length; index++) {
    const [latitude, longitude] = [latitudes[index] as number, longitudes[index] as number];
    if (!bounds.some((box) => boxHolds(box, latitude, longitude))) continue;
    const location = { $typeName: "worldmon.core.v1.GeoCoordinates", latitude, longitude } as const;
    const place = { location, countries: [countries[index] as string], nationwide: false, geometry: "" };
    const near = areas.filter(({ boxes }) => boxes.some((box) => boxHolds(box, latitude, longitude)));
    // A hundred tests of boxes cost about as much as an exact one.
    tests += near.length + areas.length / 100;
    if (tests > MAX_TESTS) return undefined;
    if (near.some((area) => area.distanceKm(place) !== undefined)) total += populations[index] as number;
    if (slice.spent()) await slice.next();
  }
  return total;
}
