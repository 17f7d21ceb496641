// The parsers that we wrote. Each has invented inputs to mutate, and may throw only what `refuses` accepts.

import { bindJson, bindQuery } from "../../src/api/json/binding.js";
import { sizeLimitsOf } from "../../src/api/request-size.js";
import { applyRules } from "../../src/api/rules.js";
import { allDomains } from "../../src/app.js";
import { ApiError } from "../../src/base/errors.js";
import { clockTime, minutesIn, readNotice, reportTime } from "../../src/providers/faa/wording.js";
import { splitMemorandum } from "../../src/providers/nga-msi/memorandum.js";
import { sortMessages } from "../../src/providers/nga-msi/message.js";
import { readArticle } from "../../src/providers/usni/article.js";
import { Cursors } from "../../src/request/cursor.js";
import { parseJsonBody } from "../../src/server/http/body.js";
import { openSqliteStore } from "../../src/store/sqlite/index.js";
import { Failure } from "../../src/upstream/failure.js";
import { answerFromSamples } from "../support/samples.js";

const NOW = Date.UTC(2026, 9, 14, 12);
const isBadRequest = (error) => error instanceof ApiError && error.status === 400;
const isUnreadable = (error) => error instanceof Failure;

const inputsOf = (verb) =>
  new Map(
    allDomains.flatMap(({ service, routes }) =>
      service.methods
        .filter(({ localName }) => routes[localName].verb === verb)
        .map(({ name, input }) => [name, input]),
    ),
  );
const VALUES = { 1: "-12.5", 3: "1700000000000", 5: "7", 8: "true", 9: "US" };
const valueFor = (field) => field.enum?.values[1].name ?? VALUES[field.scalar] ?? "";

/** The input starts with the name of the method whose request it is. */
const requestTarget = (inputs, bind) => (text) => {
  const [name] = text.split(" ", 1);
  const message = inputs.get(name) ?? [...inputs.values()][0];
  applyRules(message, bind(message, text.slice(name.length + 1)));
};

const cursors = await Cursors.open(openSqliteStore({ directory: undefined, clock: { now: () => NOW } }).documents);
const issued = [{ after: [-5, "a"] }, { after: ["é", "b"], via: "usgs", state: 86400000 }].map((cursor) =>
  cursors.write(cursor, "query"),
);

const sampleAt = (address) =>
  String(answerFromSamples({ url: new URL(address), method: "GET", headers: {}, body: "", nowMs: NOW }).body);

export const targets = {
  "query binding": {
    seeds: [...inputsOf("GET")].flatMap(([name, { fields }]) => [
      `${name} ${fields.map((field) => `${field.name}=${valueFor(field)}`).join("&")}`,
      ...fields.slice(0, 2).map((field) => `${name} ${field.localName}=${valueFor(field)},A-1.b`),
    ]),
    run: requestTarget(inputsOf("GET"), (message, query) => bindQuery(message, new URLSearchParams(query))),
    refuses: isBadRequest,
  },
  "JSON bodies": {
    seeds: [
      'RecordBaselineSnapshot {"updates":[{"type":"news","region":"x","count":1.5e3},{"type":"vessels","count":"2"},null]}',
      'SummarizeArticle {"provider":"local","headlines":["a \\"b\\"","\\u00e9"],"mode":"brief","geoContext":null,"lang":"en"}',
      'GetAircraftDetailsBatch {"icao24s":["ae1234","AE0001"],"other":[[{}]]}',
      'ClassifyEvent {"event_description":"A flood","context":true}',
    ],
    run: requestTarget(inputsOf("POST"), (message, body) =>
      bindJson(message, parseJsonBody(Buffer.from(body), sizeLimitsOf(message))),
    ),
    refuses: isBadRequest,
  },
  cursors: {
    seeds: issued,
    run(text) {
      cursors.read(text, "query");
      if (!issued.includes(text)) throw new Error("a cursor that was never issued was accepted");
    },
    refuses: isBadRequest,
  },
  "NGA text": {
    seeds: [sampleAt("https://msi.nga.mil/api/publications/download?type=view&key=16694640/SFH00000/DailyMemPAC.txt")],
    run(text) {
      const { messages } = splitMemorandum(text, "HYDROPAC", NOW);
      return sortMessages(messages, NOW).notices.map(({ warning }) => warning);
    },
    refuses: isUnreadable,
  },
  "fleet report": {
    seeds: [
      JSON.parse(sampleAt("https://news.usni.org/wp-json/wp/v2/posts?categories=4137&per_page=1"))[0].content.rendered,
    ],
    run: (html) =>
      readArticle({ url: "https://example.com", title: "Fleet Tracker: Oct. 12, 2026", date: "2026-10-12", html }),
    refuses: isUnreadable,
  },
  "FAA wording": {
    seeds: [
      "1 hour and 35 minutes",
      "2 hours",
      "Wed Oct 14 12:00:00 2026 GMT",
      "5:30 pm EDT.",
      "!XYZ 10/001 XYZ AD AP CLSD TO TRANSIENT GA ACFT 2610141000-2610152000",
    ],
    run: (text) => [minutesIn(text), reportTime(text), clockTime(text, NOW), readNotice(text, NOW)],
    refuses: () => false,
  },
};
