import { create, toBinary } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import { EventSchema } from "../../gen/worldmon/events/v1/event_pb.js";
import { withChecksum } from "../../src/store/sql/checksum.js";
import { decodeEvent, encodeEvent } from "../../src/store/sql/event-rows.js";

const facts = "7 1000 2000 0 a-source";
const eventOf = (title) => create(EventSchema, { id: "a", revision: 1, title });
const titleIn = (bytes) => decodeEvent({ facts, bytes }).event.title;

test("a record reads back the same on either side of the size from which it is deflated", () => {
  for (let length = 490; length < 520; length++)
    expect(titleIn(encodeEvent(eventOf("é".padEnd(length, "x")), 1))).toBe("é".padEnd(length, "x"));
});

test("a long record takes less room, and one that was stored plain is still read", () => {
  const event = eventOf("Air strike. ".repeat(100));
  expect(encodeEvent(event, 1).length).toBeLessThan(200);
  expect(titleIn(withChecksum(toBinary(EventSchema, event)))).toBe(event.title);
});

test("damage to a deflated record is found", () => {
  const bytes = encodeEvent(eventOf("Air strike. ".repeat(100)), 1);
  bytes[10] ^= 1;
  expect(() => titleIn(bytes)).toThrow("Change 7 in the history is damaged");
});
