import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJsonInSlices } from "../../src/upstream/sliced-json.js";

const LONG = JSON.stringify('x\\"]},:'.repeat(9000));
/** Puts members where a list and an object are both too large to be parsed whole. */
const among = (members) => ` {"a" : [ ${LONG}, ${members} ] ,\n"__proto__": {"b": 1, "c": ${LONG}, "b": []}} `;

test("gives what JSON.parse gives", async () => {
  const property = fc.asyncProperty(fc.json(), async (json) => {
    expect(JSON.stringify(await parseJsonInSlices(among(json)))).toBe(JSON.stringify(JSON.parse(among(json))));
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
  for (const text of [LONG, `${"[".repeat(20)}${LONG}${"]".repeat(20)}`, `[${" ".repeat(70_000)}]`])
    expect(await parseJsonInSlices(text)).toEqual(JSON.parse(text));
});

test.each([
  ["a trailing comma", among("1,")],
  ["a missing comma", among("1 2")],
  ["a missing member", among("1,,2")],
  ["a name in a list", among('"a":1')],
  ["the wrong bracket", among("1}")],
  ["a name that is no string", `{1:${LONG}}`],
  ["a name with no value", `{${LONG}}`],
  ["an end inside a string", among("1").slice(0, 70_000)],
  ["an end inside a list", `[${LONG},1`],
  ["text after the end", `${among("1")}x`],
])("refuses %s", async (_, text) => {
  await expect(parseJsonInSlices(text)).rejects.toThrow(SyntaxError);
});
