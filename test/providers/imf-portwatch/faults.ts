export default {
  // A row is spoilt in place: one added to a page would shift the next page's offset.
  "imf-portwatch/transits": { one: (body) => body.replace('"portid"', '"unexpected"') },
};
