import { readFileSync } from "node:fs";
import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { operations } from "../../contract/cases.js";

export const document = JSON.parse(readFileSync("gen/openapi.json", "utf8"));

/** Each operation that is served, with a schema of its whole request, be it a query or a body. */
export const documented = operations.flatMap(({ route: { path } }) =>
  Object.entries(document.paths[path]).map(([verb, operation]) => {
    const body = operation.requestBody?.content["application/json"];
    const fields = operation.parameters?.filter(({ name }) => !name.startsWith("_")) ?? [];
    const pick = (part) =>
      Object.fromEntries(fields.flatMap((field) => (part in field ? [[field.name, field[part]]] : [])));
    const [, , domain, , action] = path.split("/");
    return {
      ...operation,
      name: `${domain}/${action}`,
      path,
      verb,
      schema: body?.schema ?? { type: "object", properties: pick("schema"), required: Object.keys(pick("required")) },
      example: body?.example ?? pick("example"),
    };
  }),
);

// The document leaves room for later fields. Here, a field that it lacks is a fault.
const closed = JSON.parse(JSON.stringify(document.components.schemas), (_, value) =>
  value?.type === "object" && value.properties ? { ...value, additionalProperties: false } : value,
);
const ajv = addFormats(new Ajv({ strict: false, code: { optimize: false } })).addSchema(
  { components: { schemas: closed } },
  "api",
);

/** How a reply departs from what the document promises for its status. Empty when it does not. */
export function departures({ responses }, { status, body }) {
  const listed = responses[status];
  if (!listed) return [`status ${status} is not listed`];
  const response = listed.$ref ? document.components.responses[listed.$ref.split("/").at(-1)] : listed;
  const validate = ajv.getSchema(`api${response.content["application/json"].schema.$ref}`);
  if (status !== 200 && !response.description.includes(`\`${body.error}\``)) return [`${body.error} is not listed`];
  return validate(body)
    ? []
    : validate.errors.map((error) => `${error.instancePath} ${error.message} ${JSON.stringify(error.params)}`);
}
