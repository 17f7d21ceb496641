import type { events } from "../../client/src/index.js";

export type Event = events.Event;
export type Kind = Exclude<Event["kind"], "KIND_UNSPECIFIED">;

/** Each kind's name, and its symbol as a stroked SVG path in a square of 24. */
export const KINDS: Readonly<Record<Kind, { name: string; symbol: string }>> = {
  EARTHQUAKE: { name: "Earthquakes", symbol: "M2 12h4l3-8 5 16 3-8h5" },
  WILDFIRE: { name: "Wildfires", symbol: "M12 3c1 5 7 7 7 12a7 6.5 0 0 1-14 0c0-2 1-4 3-6l2 3c2-3 1-6 2-9z" },
  CYCLONE: { name: "Cyclones", symbol: "M7 12a5 5 0 1 0 10 0a5 5 0 1 0-10 0q0-9 9-10M17 12q0 9-9 10" },
  FLOOD: { name: "Floods", symbol: "M3 8q3-4 6 0t6 0 6 0M3 16q3-4 6 0t6 0 6 0" },
  VOLCANO: { name: "Volcanoes", symbol: "M3 20l6-9h6l6 9zM12 6V2M7 7L5 4M17 7l2-3" },
  DROUGHT: { name: "Droughts", symbol: "M12 3l6 9a7 7 0 1 1-12 0zM4 4l16 17" },
  TSUNAMI: { name: "Tsunamis", symbol: "M2 19c6 0 4-14 13-14q4 0 5 4c-7-2-9 10 2 10" },
  SEVERE_WEATHER: { name: "Severe weather", symbol: "M14 2L5 14h6l-1 8 9-12h-6z" },
  ARMED_CONFLICT: { name: "Armed conflict", symbol: "M5 4l15 16M19 4L4 20M4 14l6 6M20 14l-6 6" },
  UNREST: { name: "Unrest", symbol: "M6 22V3h14l-4 5 4 5H6" },
  INTERNET_OUTAGE: { name: "Internet outages", symbol: "M2 9q10-9 20 0M6 14q6-5 12 0M12 19v.1M5 21L19 3" },
  CABLE_FAULT: { name: "Cable faults", symbol: "M2 12h7M15 12h7M9 6v12M15 6v12" },
  NAVIGATIONAL_WARNING: { name: "Warnings at sea", symbol: "M12 3v18M7 8h10M4 14q2 7 8 7t8-7" },
  VESSEL_DISRUPTION: { name: "Vessel disruptions", symbol: "M3 13h18l-4 7H7zM8 13V7h8v6M12 7V3" },
  AIRPORT_DISRUPTION: { name: "Airport disruptions", symbol: "M12 2v18M3 15l9-7 9 7M8 22l4-2 4 2" },
  MILITARY_ACTIVITY: { name: "Military activity", symbol: "M5 11l7-6 7 6M5 19l7-6 7 6" },
  DISEASE_OUTBREAK: { name: "Disease outbreaks", symbol: "M12 4v16M4 12h16" },
  TRAVEL_ADVISORY: { name: "Travel advisories", symbol: "M4 8h16v12H4zM9 8V4h6v4" },
};

export const ALL_KINDS = Object.keys(KINDS) as Kind[];

/** Least first. A severity's index here is its rank, and each has a colour of its name in the theme. */
export const SEVERITIES = ["unknown", "minor", "moderate", "severe", "extreme"] as const;
export type Severity = (typeof SEVERITIES)[number];

export const severityOf = ({ severity }: Pick<Event, "severity">): Severity =>
  (severity?.toLowerCase() ?? "unknown") as Severity;

/** A kind's id in the address. */
export const layerOf = (kind: Kind): string => kind.toLowerCase();

export const kindsOn = (off: readonly string[]): Kind[] => ALL_KINDS.filter((kind) => !off.includes(layerOf(kind)));
