import type { MilitaryFlight } from "../../../gen/worldmon/military/v1/aircraft_pb.js";
import { MilitaryServiceRoutes } from "../../../gen/worldmon/military/v1/military_routes.js";
import { isoSecond, MINUTE_MS } from "../../base/time.js";
import { fromSnapshot, militaryFlightFeeds, readPostures } from "../../datasets/military-flights.js";
import { Recorder } from "../../datasets/series/recorder.js";
import { postureSubject } from "../../datasets/series/subjects.js";
import { whyNotConfigured } from "../../feeds/load.js";
import { boxOf, inBox } from "../../geo/box.js";
import { flightPosition } from "../../models/aircraft/military.js";
import { overpass } from "../../providers/overpass/index.js";
import { usni, usniFleetReport } from "../../providers/usni/index.js";
import { wikidata } from "../../providers/wikidata/index.js";
import { wingbits, wingbitsAircraft } from "../../providers/wingbits/index.js";
import { inCountries } from "../../reference/country-filter.js";
import { type Deps, defineDomain } from "../../request/domain.js";
import { pageSorted } from "../../request/pages.js";
import { matchingBases, viewOf } from "./bases.js";
import { clustersOf } from "./clusters.js";
import { identifiers } from "./identifiers.js";
import { enrichmentStatus, lookUpAircraft, REGISTRIES, withRegistryDetails } from "./registries.js";

const REFRESH_COOL_DOWN_MS = 10 * MINUTE_MS;

const networks = militaryFlightFeeds.map(({ provider }) => provider);
const registries = REGISTRIES.map(({ provider }) => provider);

const postureRecorder = (deps: Deps): Recorder<typeof postureSubject.schema> =>
  new Recorder(postureSubject, deps, async (context) => ({ theaters: await readPostures(context) }));

export const military = defineDomain(MilitaryServiceRoutes, {
  providers: {
    listMilitaryFlights: [...networks, ...registries],
    getTheaterPosture: networks,
    getAircraftDetails: registries,
    getAircraftDetailsBatch: registries,
    getEnrichmentStatus: [wingbits],
    getFleetReport: [usni],
    listMilitaryBases: [wikidata, overpass],
  },
  identifiers,
  jobs: (deps) => [postureRecorder(deps).job()],
  create(deps) {
    const { settings, timing } = deps;
    const postures = postureRecorder(deps);
    return {
      async listMilitaryFlights(request, context) {
        const box = boxOf(request);
        const keep = ({ location, operator, operatorCountry, aircraftType }: MilitaryFlight): boolean =>
          inBox(box, location) &&
          inCountries(request, operatorCountry) &&
          (!request.operator || operator === request.operator) &&
          (!request.aircraftType || aircraftType === request.aircraftType);
        const { items, pagination, clusters } = await fromSnapshot(
          context,
          ({ flights, hasTypes }, attempt, provider) => {
            if (!hasTypes) {
              const gap =
                "It gives no aircraft types, and military aircraft are picked out by address and callsign alone";
              attempt.report(provider, request.aircraftType || request.operator ? { partial: gap } : { note: gap });
            }
            return { ...pageSorted(attempt, flights, flightPosition, keep), clusters: clustersOf(flights, keep) };
          },
        );
        return {
          flights: await Promise.all(items.map((flight) => withRegistryDetails(context, flight))),
          clusters,
          pagination,
        };
      },

      async getTheaterPosture({ theater, asOf }, context) {
        const { theaters, record } = await postures.answer(asOf, context);
        return { theaters: theaters.filter((posture) => !theater || posture.theater === theater), record };
      },

      async getAircraftDetails({ icao24 }, context) {
        const found = await lookUpAircraft(context, [icao24], timing.coldWaitMs);
        return { details: found.get(icao24), configured: !whyNotConfigured(wingbitsAircraft, settings) };
      },

      async getAircraftDetailsBatch({ icao24s }, context) {
        const found = await lookUpAircraft(context, icao24s, timing.coldWaitMs);
        return { details: Object.fromEntries(found), configured: !whyNotConfigured(wingbitsAircraft, settings) };
      },

      getEnrichmentStatus: (_request, context) => enrichmentStatus(context),

      async getFleetReport({ forceRefresh }, context) {
        const options = forceRefresh ? { maxAgeMs: REFRESH_COOL_DOWN_MS } : {};
        const { value: report, failure, cached, fetchedAtMs } = await context.read(usniFleetReport, null, options);
        if (forceRefresh && cached && !failure && fetchedAtMs !== undefined)
          context.note(usni, `A refresh can be forced again from ${isoSecond(fetchedAtMs + REFRESH_COOL_DOWN_MS)}`);
        return {
          report,
          cached: report !== undefined && cached,
          stale: report !== undefined && failure !== undefined,
          error: failure ? `${usni.id}: ${failure.message}.` : "",
        };
      },

      listMilitaryBases: async (request, context) => viewOf(await matchingBases(request, context), request.zoom),
    };
  },
});
