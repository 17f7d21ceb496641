export default {
  "noaa-tsunami/bulletins": {
    one: (body) => String(body).replace("</feed>", "<entry><title>unexpected</title></entry></feed>"),
    all: (body) => String(body).replaceAll("Category:", "Unexpected:"),
  },
};
