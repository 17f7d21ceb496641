// Holds the tables of docs/commercial.md to what a running server does.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Event_Kind } from "../../gen/worldmon/events/v1/event_pb.js";
import { allKinds } from "../../src/ingest/kinds/index.js";
import { operations } from "../contract/cases.js";
import { everyCredential, startApi } from "../support/api.js";

const listOf = (cell) => cell.split(", ").filter(Boolean);
const rows = readFileSync("docs/commercial.md", "utf8")
  .split("\n")
  .filter((line) => line.startsWith("| `"))
  .map((line) => {
    const [, name, works, on, keys, off] = line.split("|").map((cell) => cell.replaceAll("`", "").trim());
    const restored = listOf(keys).map((text) => /(?<setting>\w+) \((?<provider>.+)\)/.exec(text).groups);
    return { name, works, on: listOf(on), keys: restored, off: listOf(off) };
  });

const questions = new Map([
  ...operations.map((operation) => [operation.name, operation]),
  ...allKinds.map(({ kind, sources }) => [
    Event_Kind[kind],
    {
      name: "events/list-events",
      base: { kinds: Event_Kind[kind] },
      providers: sources.map(({ provider }) => provider),
    },
  ]),
]);

// Where the contract's request asks for just the part that is switched off.
const REQUESTS = {
  "aviation/list-flights": { sw_lat: 50, ne_lat: 52, sw_lon: 0, ne_lon: 2 },
  "history/get-series": { ids: "events/earthquake" },
};
const MODEL_TIERS = { GROQ_API_KEY: "cloud", OPENROUTER_API_KEY: "premium" };

const startWith = (settings) =>
  startApi({
    env: { WORLDMON_COMMERCIAL: "true", ...Object.fromEntries(settings.map((name) => [name, everyCredential[name]])) },
  });

/** The providers whose data the reply holds. */
async function answeredBy(api, row, setting) {
  const { name, base, before } = questions.get(row.name);
  if (name === "events/get-event") await before(api);
  const { status, body } = await api.call(name, {
    ...base,
    ...REQUESTS[name],
    ...(base.provider && { provider: MODEL_TIERS[setting] ?? base.provider }),
  });
  expect([200, "not_configured"], `${row.name}: ${body.message}`).toContain(
    body.error && status !== 200 ? body.error : status,
  );
  if (row.works === "yes") expect.soft(JSON.stringify(body), row.name).not.toContain("WORLDMON_COMMERCIAL");
  if (body.model === "keyword-classifier") return ["keywords"];
  return (body.sources ?? [])
    .filter(
      ({ state, note }) => !/NOT_CONFIGURED|UNAVAILABLE/.test(state) && !note.includes("events could not be read"),
    )
    .map(({ provider }) => provider);
}

// Alerts rest on recorded events, so the rows of the kinds speak for them.
const withProviders = rows.filter(
  ({ name }) => questions.get(name)?.providers.length > 0 && !name.startsWith("alerts/"),
);

test("every operation and event kind has a row", () => {
  expect(rows.map(({ name }) => name).sort(), "run `npm run docs`").toEqual([...questions.keys()].sort());
});

test("with no key, what is said to work does, from the providers named, and the rest does not", async () => {
  const api = await startWith([]);
  for (const row of withProviders) {
    const providers = await answeredBy(api, row);
    expect.soft(providers.length > 0, `${row.name} works: ${row.works}`).toBe(row.works !== "no");
    expect.soft(row.on, row.name).toEqual(expect.arrayContaining(providers));
  }
}, 60_000);

test("each key switches its provider on, and restores what did not work", async () => {
  const keys = new Map(rows.flatMap((row) => row.keys.map(({ setting, provider }) => [setting, provider])));
  expect(keys.get("OPEN_METEO_API_KEY")).toBe("open-meteo");
  for (const [setting, provider] of keys) {
    const api = await startWith([setting]);
    const { providers } = await api.ok("system/list-sources");
    expect.soft(providers.find(({ id }) => id === provider).state, setting).not.toBe("NOT_CONFIGURED");
    for (const row of rows.filter((row) => row.works === "no" && row.keys.some((key) => key.setting === setting)))
      expect.soft(await answeredBy(api, row, setting), `${row.name} with ${setting}`).toContain(provider);
  }
}, 60_000);

test("no key brings back a provider that is said to stay off", async () => {
  const { providers } = await (await startWith(Object.keys(everyCredential))).ok("system/list-sources");
  const off = providers.filter(({ state }) => state === "NOT_CONFIGURED").map(({ id }) => id);
  const named = providers.filter(({ operations }) => operations.length > 0).map(({ id }) => id);
  expect([...new Set(rows.flatMap((row) => row.off))].sort()).toEqual(off.filter((id) => named.includes(id)).sort());
});
