export default {
  "hacker-news/item": { singleRecord: "a reply is one item" },
};
