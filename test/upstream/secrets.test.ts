import { expect, test } from "vitest";
import { quoted } from "../../src/base/errors.js";
import { Secrets } from "../../src/upstream/secrets.js";

test("wherever a quote cuts a secret, at most three characters of it are left", () => {
  const secrets = new Secrets();
  secrets.add("abab-abab-0123");
  for (let kept = 4; kept < 14; kept++)
    expect(secrets.redact(quoted("bad: abab-abab-0123", 5 + kept))).toBe('"bad: KEY…"');
  expect(secrets.redact("abab-x… aba… abab")).toBe("abab-x… aba… abab");
});

test.each([
  ["Incorrect API key: a.", "Incorrect API key: KEY."],
  ['{"authorization":"Bearer a"}', '{"authorization":"Bearer KEY"}'],
  ["?api_key=a&page=1", "?api_key=KEY&page=1"],
  ["Bearer%20a, key%3Da, key:\\na, key\\u003da", "Bearer%20KEY, key%3DKEY, key:\\nKEY, key\\u003dKEY"],
  ["data and quota…", "data and quota…"],
])("a one-letter key goes from its provider's %s, and other words stay whole", (text, expected) => {
  const secrets = new Secrets();
  secrets.add("a", ["llm"]);
  expect([secrets.redact(text, "llm"), secrets.redact(text)]).toEqual([expected, expected]);
});

test("a short key is looked for in its own provider's text, and a long one in every provider's", () => {
  const secrets = new Secrets();
  secrets.add("none", ["llm"]);
  secrets.add("12345678", ["llm"]);
  expect(secrets.redact("xnone 12345678", "llm")).toBe("xKEY KEY");
  expect(secrets.redact("none 12345678", "usgs")).toBe("none KEY");
});
