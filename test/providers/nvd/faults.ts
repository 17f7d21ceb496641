export default {
  "nvd/cve": {
    singleRecord: "a reply holds one CVE",
    all: () => JSON.stringify({ totalResults: 1, vulnerabilities: [{ unexpected: true }] }),
  },
};
