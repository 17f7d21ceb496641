import { defineProvider } from "../../upstream/provider.js";

export const gdacs = defineProvider({
  id: "gdacs",
  name: "GDACS",
  url: "https://www.gdacs.org",
  attribution: "Global Disaster Alert and Coordination System (European Commission and United Nations)",
  licence: "Free with credit, according to its feed; the full terms are unconfirmed",
  commercialUse: "unclear",
});

export const API_URL = "https://www.gdacs.org/gdacsapi/api";

/** Earthquake, tropical cyclone, flood, volcano and drought. */
export type EventType = "EQ" | "TC" | "FL" | "VO" | "DR";

/** One update of an event. */
export interface Episode {
  type: EventType;
  eventId: number;
  episodeId: number;
}
