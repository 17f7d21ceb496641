export default { "submarine-cable-map/planned": { singleRecord: "the reply is one cable" } };
