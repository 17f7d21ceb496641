import { EventsServiceRoutes } from "../../../gen/worldmon/events/v1/events_routes.js";
import { searchPlaces } from "../../datasets/places/index.js";
import { allKinds } from "../../ingest/kinds/index.js";
import { geonames } from "../../providers/geonames/index.js";
import { submarineCableMap } from "../../providers/submarine-cable-map/index.js";
import { useBundled } from "../../request/bundled.js";
import { type Deps, defineDomain } from "../../request/domain.js";
import { needHistory } from "../../request/history.js";
import { listChanges } from "./changes.js";
import { getEventCounts } from "./counts.js";
import { getEvent } from "./get.js";
import { listEvents } from "./list.js";
import { placeRecord } from "./places.js";
import type { EventDeps } from "./question.js";
import { getSituation, situationProviders } from "./situation/index.js";

const providers = [
  ...new Set(allKinds.flatMap(({ sources }) => sources.map(({ provider }) => provider))),
  // Cable faults take their routes from it.
  submarineCableMap,
];

export const events = defineDomain(EventsServiceRoutes, {
  providers: {
    getSituation: [...new Set([...providers, ...situationProviders])],
    listEvents: providers,
    getEvent: providers,
    getEventCounts: providers,
    listChanges: providers,
    listPlaces: [geonames],
  },
  onLogChange: ({ ingestion }, listener) => ingestion.onChange(listener),
  create: (deps) => ({
    getSituation: async (request, context) => getSituation({ ...withHistory(deps), app: deps }, request, context),
    listEvents: async (request, context) => listEvents(withHistory(deps), request, context),
    getEvent: async (request, context) => getEvent(withHistory(deps), request, context),
    getEventCounts: async (request, context) => getEventCounts(withHistory(deps), request, context),
    listChanges: async (request, context) => listChanges(withHistory(deps), request, context),

    async listPlaces({ query, limit }, context) {
      if (!useBundled(context, geonames, deps.settings, {})) throw context.toUnavailableError();
      const found = await searchPlaces(query, limit + 1);
      const places = found.slice(0, limit).map(placeRecord);
      return { places, truncated: found.length > limit };
    },
  }),
});

function withHistory({ store, ingestion }: Deps): EventDeps {
  return { history: needHistory(store), ingestion };
}
