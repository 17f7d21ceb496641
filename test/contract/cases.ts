// Each file in cases/ gives, by operation name:
//   base     a valid request that finds records in the samples at NOW
//   changes  for each field, a value that changes the answer. Paging, box, circle and country fields have defaults.
//   given    for a field that acts only beside others, those others
//   before   async (api) => what must have happened first
//   envFor   (fields) => the settings under which those fields act
//   refused  the fields whose change makes the answer an error
//   stored   async (api) => what a write changed that its reply does not show
import { allDomains } from "../../src/app.js";

const cases = Object.assign({}, ...Object.values(import.meta.glob("./cases/*.ts", { eager: true, import: "default" })));

export const operations = allDomains.flatMap(({ domain, service, routes, providers }) =>
  service.methods.map((method) => {
    const route = routes[method.localName];
    const name = `${domain}/${route.path.split("/").at(-1)}`;
    return { name, method, route, providers: providers[method.localName], base: {}, ...cases[name] };
  }),
);
