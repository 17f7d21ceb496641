import { z } from "zod";
import { credential } from "../../base/settings.js";
import { parseUtc } from "../../base/time.js";
import { type Sighting, sightingOf } from "../../models/ais/vessel-table.js";
import { Failure } from "../../upstream/failure.js";
import { defineProvider } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

export const aisstreamKey = credential(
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

export const STREAM_URL = "wss://stream.aisstream.io/v0/stream";

/** Class A reports only: small craft come and go with the weather and the weekend, and would drown the shipping. */
export function subscription(key: string): string {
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

export type Frame =
  | { kind: "position"; sighting: Sighting; stamp: string }
  | { kind: "failure"; failure: Failure }
  /** Understood, and of no use: another type of message, or no ship's position. */
  | { kind: "other" }
  | { kind: "unreadable" };

const Envelope = z.union([z.object({ MessageType: z.string() }), z.object({ error: z.string() })]);
const Position = z.object({
  MetaData: z.object({ time_utc: z.string() }),
  Message: z.object({
    PositionReport: z.object({
      UserID: z.int(),
      Latitude: z.number(),
      Longitude: z.number(),
      Sog: z.number().nullish(),
      Valid: z.boolean().nullish(),
    }),
  }),
});

/** A vessel counts as heard when its frame arrives, so that our own breaks and the ships' silences are on one clock. */
export function readFrame(text: string, receivedAtMs: number): Frame {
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
    const { UserID, Latitude, Longitude, Sog, Valid } = Message.PositionReport;
    const sighting =
      Valid === false ? undefined : sightingOf(UserID, Latitude, Longitude, Sog ?? undefined, receivedAtMs);
    return sighting ? { kind: "position", sighting, stamp: MetaData.time_utc } : { kind: "other" };
  } catch {
    return { kind: "unreadable" };
  }
}

/** Reads a frame's `2026-06-10 10:12:15.836391048 +0000 UTC`. */
export function readStamp(stamp: string): number | undefined {
  return parseUtc(stamp.replace(/ UTC$/, ""));
}

export default { provider: aisstream, feeds: [] } satisfies ProviderModule;
