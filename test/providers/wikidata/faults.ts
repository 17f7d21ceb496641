export default {
  "wikidata/bases": {
    one: (body) => String(body).replace(/Point\([^)]+\)/, "Point(10 95)"),
  },
};
