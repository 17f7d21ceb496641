// Places are matched by position, so a bad one takes a good one's place.
const one = (body) => JSON.stringify([{ unexpected: true }, ...JSON.parse(body).slice(1)]);

export default { "open-meteo/recent": { one }, "open-meteo/past": { one } };
