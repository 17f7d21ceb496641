export default { "adsbdb/aircraft": { singleRecord: "a reply is one airframe" } };
