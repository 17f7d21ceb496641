import { expect, test } from "vitest";
import { Reply } from "../../src/upstream/reply.js";

test.each([
  [undefined, Buffer.from("Åre")],
  ["text/plain; charset=utf-8", Buffer.from("\uFEFFÅre")],
  ['text/xml; Charset="ISO-8859-1"', Buffer.from("Åre", "latin1")],
  ["application/json;charset=utf-16", Buffer.from("\uFEFFÅre", "utf16le").swap16()],
])("a body of type %s is read by its byte-order mark, or else by its charset", async (type, body) => {
  expect(await new Reply(200, { "content-type": type }, 0, [body]).text()).toBe("Åre");
});
