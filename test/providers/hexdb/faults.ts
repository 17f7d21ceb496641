export default { "hexdb/aircraft": { singleRecord: "a reply is one airframe" } };
