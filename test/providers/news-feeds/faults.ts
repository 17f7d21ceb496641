const NO_LINK = "<item><title>No link</title></item>";

export default {
  "news-feeds/headlines": {
    one: (body) => String(body).replace("<item>", `${NO_LINK}<item>`),
    all: (body) => String(body).replace(/<item>.*?<\/item>/gs, NO_LINK),
  },
};
