import { randomUUID } from "node:crypto";
import { create } from "@bufbuild/protobuf";
import { Alert_Type, AlertSchema, Delivery_State } from "../../gen/worldmon/alerts/v1/alert_pb.js";
import { WatchlistSchema } from "../../gen/worldmon/alerts/v1/watchlist_pb.js";
import { Event_Confidence, Event_Kind, Event_Severity } from "../../gen/worldmon/events/v1/event_pb.js";
import { HOUR, NOW, startApi } from "../support/api.js";

export const secretOf = (letter) => `whsec_${Buffer.alloc(32, letter).toString("base64")}`;
export const SECRET = secretOf("a");
export const LOOPBACK = { WORLDMON_WEBHOOK_ALLOWED_HOSTS: "127.0.0.1" };

/** An alert about an invented earthquake. */
export function alertOf({ event, ...fields } = {}) {
  const quake = {
    id: "usgs-q1",
    kind: Event_Kind.EARTHQUAKE,
    severity: Event_Severity.SEVERE,
    confidence: Event_Confidence.HIGH,
    title: "M 6.4, near Hualien",
    startedAt: BigInt(NOW - HOUR),
    provider: "usgs",
    url: "https://example.com/q1",
  };
  return create(AlertSchema, {
    id: randomUUID(),
    type: Alert_Type.EVENT_MATCHED,
    createdAt: BigInt(NOW),
    watchlistId: "wl",
    watchlistName: "Plants",
    event: event === null ? undefined : { ...quake, ...event },
    sites: event === null ? [] : [{ name: "Hsinchu", distanceKm: 41.7, isNew: true }],
    ...fields,
  });
}

/** A server whose one watchlist has these channels, by id. The test fills the outbox itself. */
export async function startOutbox(channels, options = {}) {
  const api = await startApi({ kinds: [], ...options, env: { ...LOOPBACK, ...options.env } });
  const { alerts } = api.app.store.history;
  const stored = Object.entries(channels).map(([id, own]) => ({ id, type: "webhook", secret: SECRET, ...own }));
  const watchlist = create(WatchlistSchema, { id: "wl", name: "Plants" });
  await alerts.write((writer) =>
    writer.save({ owner: "me", watchlist, channels: stored, afterSequence: 0, vertices: 0, sitesHash: "" }),
  );

  /** One delivery, which is a digest when it has several alerts. Gives the function that reads its state. */
  async function enqueue(channelId, ...given) {
    const list = given.length > 0 ? given : [alertOf()];
    const channel = stored.find(({ id }) => id === channelId);
    await alerts.write(async (writer) => {
      await writer.raise("me", list);
      await writer.enqueue(
        { id: `msg_${list[0].id}`, watchlistId: "wl", channel, isDigest: list.length > 1, dueAtMs: writer.nowMs },
        list.map(({ id }) => id),
      );
    });
    return async () => {
      const [delivery] = (await alerts.alert("me", list[0].id)).deliveries;
      return { ...delivery, state: Delivery_State[delivery.state] };
    };
  }

  function send(passed = {}) {
    api.clock.advance(passed);
    return api.app.delivery.runDue();
  }

  return { ...api, enqueue, send };
}
