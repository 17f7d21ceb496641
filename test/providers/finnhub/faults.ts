export default { "finnhub/quote": { singleRecord: "a reply is one quote" } };
