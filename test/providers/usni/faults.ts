export default {
  "usni/fleet-report": {
    singleRecord: "a reply is one article, and what is not understood in it goes to parsing_warnings",
    all: (body) => String(body).replaceAll("-90", " no. "),
  },
};
