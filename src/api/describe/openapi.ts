import { DAY_MS } from "../../base/time.js";
import { VERSION } from "../../base/version.js";
import { FORMATS, type Format } from "../exports/formats.js";
import { placeOf } from "../exports/geometry.js";
import { exportableListsOf, listsOf } from "../exports/lists.js";
import { isModelOptional } from "../operation.js";
import { resolveTimes } from "../written-times.js";
import { actionOf, byDomain, commentOf, type Described, domainOf, idOf, readsQuery, summaryOf } from "./catalog.js";
import { exampleOf } from "./inputs.js";
import { ReplySchemas, requestSchema } from "./json-schema.js";
import { errorResponses, errorSchema, refusalsOf } from "./openapi-errors.js";

// Fixed, so that the document changes only when the contract does. The examples cover 1 January 2026.
const EXAMPLE_NOW_MS = Date.UTC(2026, 0, 1) + DAY_MS;

const ABOUT = `Public data on conflict, markets, hazards, infrastructure and more, as one typed API.

Times are Unix epoch milliseconds; a request can also give ISO 8601, \`now\` or \`now-24h\`. 64-bit integers are JSON numbers. What is unknown is left out, never 0. \
\`sources\` says where a reply's data comes from, and whether it is stale or partial. Later releases may add fields, \
enum values and error codes.

The schemas give each input's normal spelling. The server also takes camelCase names, comma-separated lists, and \
enums and codes in any case.`;

const FILE_KINDS: Record<Format, string> = {
  csv: "Every page of the list, as CSV with flat columns.",
  ndjson: "Every page of the list, a JSON record on each line.",
  geojson: "Every page of the list, as a GeoJSON FeatureCollection.",
  parquet: "Every page of the list, as Parquet with flat, typed columns. Records with a place make it GeoParquet.",
};

const EVENTS =
  "With `Accept: text/event-stream`: a `reply` event whose data is the JSON reply, now and whenever it changes, and an " +
  "`error` event while there is none. `Last-Event-ID` suppresses an unchanged first reply.";

/** OpenAPI 3.1 for the HTTP/JSON binding. */
export function openApiOf(operations: readonly Described[], serverUrl: string): object {
  const schemas = new ReplySchemas();
  const domains = [...byDomain(operations)];
  const ordered = domains.flatMap(([, group]) => group);
  const paths = ordered.map((each) => [
    each.route.path,
    { [each.route.verb.toLowerCase()]: operationOf(each, schemas) },
  ]);
  return {
    openapi: "3.1.0",
    info: { title: "Worldmon", version: VERSION, description: ABOUT, license: { name: "MIT", identifier: "MIT" } },
    servers: [{ url: serverUrl }],
    tags: domains.map(([name, [{ method }]]) => ({ name, description: commentOf(method.parent) })),
    paths: Object.fromEntries(paths),
    components: {
      schemas: { Error: errorSchema, ...schemas.named },
      responses: errorResponses(ordered),
      securitySchemes: {
        apiKey: { type: "apiKey", in: "header", name: "X-API-Key", description: "Needed once the server has keys." },
        bearer: { type: "http", scheme: "bearer", description: "The same key, as a bearer token." },
      },
    },
  };
}

function operationOf(operation: Described, schemas: ReplySchemas): object {
  const { method, route } = operation;
  const request = requestSchema(method.input);
  const example = resolveTimes(method.input, exampleOf(method.input), EXAMPLE_NOW_MS);
  const fields = Object.entries(request.properties).map(([name, { description, ...schema }]) => ({
    name,
    in: "query",
    description,
    ...(request.required?.includes(name) && { required: true }),
    schema,
    example: example[name],
  }));
  const formats = formatsOf(operation);
  const content = {
    "application/json": { schema: schemas.referenceTo(method.output) },
    ...Object.fromEntries(formats.map((format) => [FORMATS[format].mediaType, textOf(format)])),
    ...(route.verb === "GET" && { "text/event-stream": { schema: { type: "string", description: EVENTS } } }),
  };
  const scopes = isModelOptional(operation) ? [route.scope, "read"] : [route.scope];
  const inBody = route.errorsInBody ? " An invalid request is answered with status 200 and `error`." : "";
  return {
    operationId: idOf(operation),
    tags: [domainOf(operation)],
    summary: summaryOf(method) || actionOf(operation),
    description: commentOf(method) + inBody,
    ...(method.deprecated && { deprecated: true }),
    "x-cache-tier": route.cacheTier,
    security: [...scopes.flatMap((scope) => [{ apiKey: [scope] }, { bearer: [scope] }]), {}],
    ...(readsQuery(operation)
      ? { parameters: [...fields, ...exportParameters(operation, formats)] }
      : {
          requestBody: {
            description: commentOf(method.input),
            required: true,
            content: { "application/json": { schema: request, example } },
          },
        }),
    responses: { 200: { description: commentOf(method.output), content }, ...refusalsOf(operation) },
  };
}

function textOf(format: Format): object {
  return { schema: { type: format === "geojson" ? "object" : "string", description: FILE_KINDS[format] } };
}

/** The export formats that suit at least one of an operation's lists. */
export function formatsOf({ method, route }: Described): Format[] {
  const lists = route.verb === "GET" ? listsOf(method.output) : [];
  return (Object.keys(FORMATS) as Format[]).filter((format) =>
    lists.some(({ record }) => format !== "geojson" || placeOf(record)),
  );
}

function exportParameters({ method }: Described, formats: readonly Format[]): object[] {
  if (formats.length === 0) return [];
  const lists = exportableListsOf(method.output).map(({ name }) => name);
  const format = {
    name: "_format",
    in: "query",
    description:
      "Any but `json` gives every page of the list as one file, and takes no `page_size`. The Accept header does the same.",
    schema: { type: "string", enum: ["json", ...formats] },
  };
  const list = {
    name: "_list",
    in: "query",
    description: `The list to export. Unset is \`${lists[0]}\`.`,
    schema: { type: "string", enum: lists },
  };
  return lists.length > 1 ? [format, list] : [format];
}
