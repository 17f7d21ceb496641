// The second step of `npm run generate`. It runs the server's own code, so gen/openapi.json is what /openapi.json serves.
import { writeFileSync } from "node:fs";
import { allServices } from "../gen/services.js";
import { describedIn } from "../src/api/describe/catalog.js";
import { openApiOf } from "../src/api/describe/openapi.js";

const document = openApiOf(describedIn(allServices), "http://127.0.0.1:8787");
writeFileSync(new URL("../gen/openapi.json", import.meta.url), `${JSON.stringify(document, null, 2)}\n`);
