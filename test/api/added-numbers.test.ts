import { expect, test } from "vitest";
import { ListEventsResponseSchema } from "../../gen/worldmon/events/v1/events_pb.js";
import { joinReply } from "../../src/api/json/wire.js";
import { withNumber } from "../../src/base/extended.js";

const events = ["São Tomé", "東京"].map((title) => Object.freeze({ title }));
const pageAt = (distances) =>
  joinReply(ListEventsResponseSchema, {
    events: events.map((event, index) => withNumber(event, "distanceKm", distances[index])),
  });

test("records that share their cached JSON each get their own number", () => {
  pageAt([7, 8]);
  expect(JSON.parse(pageAt([0, 12.5]).toBuffer()).events).toMatchObject([
    { title: "São Tomé", distance_km: 0 },
    { title: "東京", distance_km: 12.5 },
  ]);
});

test("pages that differ only in those numbers have different checksums", () => {
  const [first, again, swapped] = [pageAt([1, 2]), pageAt([1, 2]), pageAt([2, 1])];
  expect(again.checksum).toBe(first.checksum);
  expect(swapped.checksum).not.toBe(first.checksum);
});
