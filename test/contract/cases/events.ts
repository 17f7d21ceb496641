export default { "events/list-places": { base: { query: "Strait" }, changes: { query: "Sudan", limit: 1 } } };
