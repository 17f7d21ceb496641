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

it.each([
  ["Nine killed in overnight strike near the market", "armed_conflict"],
  ["Four dead after Ethiopian attack", "armed_conflict"],
  ["Heavy fighting closes in on the capital", "armed_conflict"],
  ["Fighting erupts along the river", "armed_conflict"],
  ["Both sides accept a cease-fire", "armed_conflict"],
  ["Brewery strike enters its third week", "civil_unrest"],
  ["Nurses at two clinics turn down an offer and begin strike", "civil_unrest"],
  ["Fire guts a warehouse", "accident"],
  ["Stock market crash wipes out savings", "economic"],
  ["Landslide victory in the election", "political"],
])("takes %j for %s", (text, classification) => {
  expect(classifyByKeywords(text, "").classification).toBe(classification);
});

it.each([
  "Mayor under fire over parking",
  "Coach fired after a poor season",
  "Singer blasts her critics",
  "Actor is fighting cancer",
  "Miner starts drilling for copper",
  "Hiker killed in lightning strike",
  "Cyclist killed after truck strikes at a junction",
])("is not misled by a word's other sense in %j", (text) => {
  expect(classifyByKeywords(text, "").classification).toBe("other");
});

it.each([
  ["Bookkeeper pleads guilty", "crime"],
  ["Senate delays its vote", "political"],
  ["Central bank sees slower growth", "economic"],
])("takes %j for %s on a hint, which says nothing of severity", (text, classification) => {
  expect(classifyByKeywords(text, "")).toMatchObject({ classification, severity: "unknown", confidence: 0.3 });
});

it("prefers one keyword to any number of hints", () => {
  expect(classifyByKeywords("Prime minister and lawmakers tour the flood", "").classification).toBe("natural_disaster");
});
