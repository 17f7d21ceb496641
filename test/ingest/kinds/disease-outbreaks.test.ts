import { expect, test } from "vitest";
import { subjectOf } from "../../../src/providers/who-outbreaks/title.js";
import { json } from "../../../src/sandbox/sample.js";
import { DAY, NOW, startApi } from "../../support/api.js";

test.each([
  ["Sudan virus disease – Uganda", "Sudan virus disease", ["UG"]],
  ["Avian Influenza A(H5N1)- Guinea-Bissau", "Avian Influenza A(H5N1)", ["GW"]],
  ["Measles, Bosnia and Herzegovina, Niger, and South Sudan", "Measles", ["BA", "NE", "SS"]],
  ["Dengue - Bolivia (Plurinational State of)", "Dengue", ["BO"]],
  ["COVID-19 - Global situation", "COVID-19", []],
  ["Marburg virus disease", "Marburg virus disease", []],
])("reads the title %s", (title, disease, countries) => {
  expect(subjectOf(title)).toMatchObject({ disease, countries });
});

test("an outbreak keeps its id as it spreads and its first report leaves the list, and then lapses", async () => {
  const { ok, upstream, clock } = await startApi();
  const report = (Id, Title, days) => ({ Id, Title, UrlName: Id, PublicationDateAndTime: new Date(NOW + days * DAY) });
  const [first, second] = [report("a", "Cholera - Chad", -9), report("b", "Cholera - Chad and Niger", -2)];
  async function eventsAfter(days, value) {
    clock.advance({ days });
    upstream.answer("who.int", json({ value }));
    return (await ok("events/list-events", { kinds: "DISEASE_OUTBREAK" })).events;
  }
  const same = { id: "who-outbreaks-a", started_at: NOW - 9 * DAY };

  expect(await eventsAfter(0, [second, first])).toMatchObject([{ ...same, countries: ["TD", "NE"] }]);
  const later = [report("c", "Cholera – Niger", 1), second];
  expect(await eventsAfter(2, later)).toMatchObject([{ ...same, revision: 2, title: "Cholera – Niger" }]);
  expect(await eventsAfter(90, [report("d", "Cholera - Chad", 92), ...later])).toMatchObject([
    { id: "who-outbreaks-d", status: "ACTIVE" },
    { ...same, status: "ENDED" },
  ]);
});
