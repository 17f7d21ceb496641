export default {
  "pizzint/tension": {
    one: (body) => JSON.stringify({ ...JSON.parse(body), usa_iran: [{ unexpected: true }] }),
    all: (body) => body.replaceAll('"v"', '"unexpected"'),
  },
};
