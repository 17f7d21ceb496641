export default { "wingbits/aircraft": { singleRecord: "a reply is one airframe" } };
