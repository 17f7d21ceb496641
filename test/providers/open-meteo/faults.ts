// Places are matched by position, so a bad one takes a good one's place.
const one = (body) => JSON.stringify([{ unexpected: true }, ...JSON.parse(body).slice(1)]);

const years = {
  one: (body) => String(body).replace(/"1979-01-01"/, '"unexpected"'),
  all: (body) => String(body).replace(/"\d{4}-\d\d-\d\d"/g, '"unexpected"'),
};

export default { "open-meteo/recent": { one }, "open-meteo/past": { one }, "open-meteo/years": years };
