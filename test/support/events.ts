import { Event_TimePrecision, Event_Kind as Kind } from "../../gen/worldmon/events/v1/event_pb.js";
import { eventBounds } from "../../src/datasets/area.js";
import { HOUR, NOW, startApi } from "./api.js";
import { write } from "./history.js";

export const [LIST, GET, COUNTS, CHANGES] = ["list-events", "get-event", "get-event-counts", "list-changes"].map(
  (name) => `events/${name}`,
);

/** A revision to commit, by default of an earthquake an hour ago. `where` is `[lat, lon]`. */
export function eventAt(id, { where, shape, ...fields } = {}) {
  const location = where && { latitude: where[0], longitude: where[1] };
  const made = write(id, {
    at: NOW - HOUR,
    kind: Kind.EARTHQUAKE,
    timePrecision: Event_TimePrecision.MINUTE,
    location,
    geometry: shape && JSON.stringify(shape),
    ...fields,
  });
  return { ...made, bounds: eventBounds(made.event) };
}

export const square = (south, west, size) => ({
  type: "Polygon",
  coordinates: [
    [
      [west, south],
      [west + size, south],
      [west + size, south + size],
      [west, south + size],
      [west, south],
    ],
  ],
});

/** A server that ingests nothing. `record` commits revisions, a second after the last. */
export async function startEvents(options = {}) {
  const api = await startApi({ kinds: [], ...options });
  return {
    ...api,
    history: api.app.store.history,
    record(...events) {
      api.clock.advance({ seconds: 1 });
      return api.app.store.history.events.commit({ events, covered: [] });
    },
    ids: async (fields) => (await api.walk(LIST, fields, "events")).map(({ id }) => id),
  };
}
