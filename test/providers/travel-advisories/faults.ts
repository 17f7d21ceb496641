import { spoil } from "../../faults/faults.js";

export default {
  "travel-advisories/us": {
    one: (body) => String(body).replace("<item>", "<item><unexpected/></item><item>"),
    all: (body) => String(body).replace(/<item>.*?<\/item>/gs, "<item><unexpected/></item>"),
  },
  "travel-advisories/uk": {
    one: (body, { url }) => (url.pathname.endsWith("foreign-travel-advice") ? spoil.one(body) : body),
  },
};
