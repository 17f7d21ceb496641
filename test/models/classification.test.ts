import { expect, it } from "vitest";
import { classifyByKeywords } from "../../src/models/classification/keywords.js";

it.each([
  ["Iran closes the Strait of Hormuz", "infrastructure"],
  ["Suez Canal blocked by container ship", "infrastructure"],
  ["Port of Santos remains shut", "infrastructure"],
  ["Typhoon shuts ports in the south", "natural_disaster"],
  ["Dock strike shuts ports on the east coast", "civil_unrest"],
  ["Dockworkers begin strike at Antwerp", "civil_unrest"],
  ["Strikes hit airports across Europe", "civil_unrest"],
  ["Train drivers walk out", "civil_unrest"],
  ["Air strikes hit airports across Yemen", "armed_conflict"],
  ["Russian strikes hit ports on the Danube", "armed_conflict"],
  ["Drone strike wounds port workers", "armed_conflict"],
])("takes %j for %s, of medium severity", (text, classification) => {
  expect(classifyByKeywords(text, "")).toMatchObject({ classification, severity: "medium" });
});

it.each([
  "Court blocks port sale",
  "The canal is not closed",
  "New hotel opens close to the airport",
  "Unions strike a deal with the airline",
])("finds no disruption in %j", (text) => {
  expect(classifyByKeywords(text, "").classification).toBe("other");
});
