// The list has no header line.
export default { "openphish/urls": { all: (body) => String(body).replace(/.+/g, "unexpected") } };
