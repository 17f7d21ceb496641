export default {
  "ocha-fts/totals": {
    singleRecord: "a reply is one total",
    all: (body) => body.replace(/"fundingTotal":\d+/, '"fundingTotal":"unknown"'),
  },
};
