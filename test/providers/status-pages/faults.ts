export default { "status-pages/status": { singleRecord: "a page gives one status" } };
