export default {
  "nga-msi/warnings": {
    one: (body) => `${body}\n991200Z XXX 26\nHYDROPAC 1/26.\nLIGHT UNLIT.\n`,
    all: (body) => body.replace(/^\d{6}Z/gm, "999999Z"),
  },
};
