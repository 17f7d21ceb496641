import { z } from "zod";
import { credential } from "../../base/settings.js";
import { DAY_MS, MINUTE_MS, parseUtc } from "../../base/time.js";
import type { Frame, Stream } from "../../feeds/stream.js";
import { baselineCodec, emptyBaseline, type TrafficBaseline } from "../../models/ais/baseline.js";
import { positionOf, type VesselPosition } from "../../models/ais/position.js";
import type { VesselTraffic } from "../../models/ais/traffic.js";
import { Failure } from "../../upstream/failure.js";
import { defineProvider } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";
import { createAggregator } from "./aggregator.js";

const aisstreamKey = credential(
  "AISSTREAM_API_KEY",
  "Extends vessel traffic from the northern Baltic to the world's coasts.",
  "https://aisstream.io/authenticate",
);

export const aisstream = defineProvider({
  id: "aisstream",
  name: "AISStream",
  url: "https://aisstream.io",
  attribution: "aisstream.io",
  licence: "A free beta service; no data licence is published",
  commercialUse: "unclear",
  settings: [aisstreamKey],
});

/** Class A reports only: small craft come and go with the weather and the weekend, and would drown the shipping. */
function subscription(key: string): string {
  return JSON.stringify({
    APIKey: key,
    BoundingBoxes: [
      [
        [-90, -180],
        [90, 180],
      ],
    ],
    FilterMessageTypes: ["PositionReport"],
  });
}

interface Report {
  position: VesselPosition;
  /** Such as `2026-06-10 10:12:15.836391048 +0000 UTC`. */
  timeUtc: string;
}

const Envelope = z.union([z.object({ MessageType: z.string() }), z.object({ error: z.string() })]);
const Position = z.object({
  MetaData: z.object({ time_utc: z.string(), ShipName: z.string().nullish() }),
  Message: z.object({
    PositionReport: z.object({
      UserID: z.int(),
      Latitude: z.number(),
      Longitude: z.number(),
      Sog: z.number().nullish(),
      Cog: z.number().nullish(),
      TrueHeading: z.number().nullish(),
      NavigationalStatus: z.int().nullish(),
      Valid: z.boolean().nullish(),
    }),
  }),
});

/** A vessel counts as heard when its frame arrives, so that our own breaks and the ships' silences are on one clock. */
function readFrame(text: string, receivedAtMs: number): Frame<Report> {
  try {
    const json: unknown = JSON.parse(text);
    const envelope = Envelope.parse(json);
    if ("error" in envelope) {
      const kind = /key/i.test(envelope.error)
        ? "refused"
        : /exceed|too many|limit/i.test(envelope.error)
          ? "rate_limited"
          : "unreachable";
      return { kind: "failure", failure: new Failure(kind, `reported an error: ${envelope.error}`) };
    }
    if (envelope.MessageType !== "PositionReport") return { kind: "other" };
    const { MetaData, Message } = Position.parse(json);
    const report = Message.PositionReport;
    if (report.Valid === false) return { kind: "other" };
    const position = positionOf({
      mmsi: report.UserID,
      latitude: report.Latitude,
      longitude: report.Longitude,
      heardAtMs: receivedAtMs,
      name: MetaData.ShipName,
      speedKnots: report.Sog,
      courseDegrees: report.Cog,
      headingDegrees: report.TrueHeading,
      navigationalStatus: report.NavigationalStatus,
    });
    return position ? { kind: "item", item: { position, timeUtc: MetaData.time_utc } } : { kind: "other" };
  } catch {
    return { kind: "unreadable" };
  }
}

export const worldTraffic: Stream<Report, VesselTraffic, TrafficBaseline> = {
  id: "aisstream/stream",
  provider: aisstream,
  needs: [aisstreamKey],
  url: "wss://stream.aisstream.io/v0/stream",
  itemName: "position",
  freshForMs: 3 * MINUTE_MS,
  keepForMs: DAY_MS,
  state: {
    key: "aisstream/baseline:1",
    codec: baselineCodec,
    initial: emptyBaseline(),
    format1: { key: "ais:usual:1", pick: (baseline) => baseline },
  },
  subscription: (settings) => subscription(settings.get(aisstreamKey) ?? ""),
  readFrame,
  dataAtMs: ({ timeUtc }) => parseUtc(timeUtc.replace(/ UTC$/, "")),
  createAggregator,
  sample: () => import("./sample.js"),
};

export default { provider: aisstream, feeds: [], stream: worldTraffic } satisfies ProviderModule;
