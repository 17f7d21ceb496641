export default {
  "arxiv/papers": {
    one: (body) => body.replace("</feed>", "<entry><title>No id</title></entry></feed>"),
    all: (body) => body.replaceAll("<published>", "<published>some day in "),
  },
};
