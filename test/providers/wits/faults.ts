export default {
  "wits/series": {
    one: (body) => body.replace('"observations":{', '"observations":{"99":[1],'),
    all: (body) => body.replace(/\[[\d.]+,0\]/g, '["unexpected"]'),
  },
};
