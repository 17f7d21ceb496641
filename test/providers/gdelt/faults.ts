import { strFromU8, unzipSync } from "fflate";
import { eventZip } from "../../../src/providers/gdelt/sample.js";

export default {
  "gdelt/events": {
    one(body, { url }) {
      if (!url.pathname.endsWith(".zip")) return body;
      return eventZip("spoilt", [strFromU8(Object.values(unzipSync(body))[0]), "unexpected"]).body;
    },
    all: (_, { url }) => (url.pathname.endsWith(".zip") ? eventZip("spoilt", ["unexpected"]).body : "unexpected"),
  },
};
