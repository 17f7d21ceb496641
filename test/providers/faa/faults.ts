export default {
  "faa/alerts": {
    one: (body) => String(body).replace("<ARPT>SFO</ARPT>", ""),
    all: (body) => String(body).replaceAll("ARPT>", "Unexpected>"),
  },
};
