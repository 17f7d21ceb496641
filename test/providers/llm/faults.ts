const singleRecord = "a completion is one answer";

export default { "llm/local": { singleRecord }, "llm/cloud": { singleRecord }, "llm/premium": { singleRecord } };
