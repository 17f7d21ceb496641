import { spoil } from "../../faults/faults.js";

const inFiles =
  (how) =>
  (body, { url }) =>
    url.pathname.endsWith(".csv") ? how(body) : body;

export default { "hdx-hapi/file": { one: inFiles(spoil.one), all: inFiles(spoil.all) } };
