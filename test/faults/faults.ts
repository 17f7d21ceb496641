import { HANDLED } from "../support/gateway.js";
import { answerFromSamples } from "../support/samples.js";

const raw = (act) => (request, response) => {
  act(response, Buffer.from(answerFromSamples(request).body));
  return HANDLED;
};

/** Ways for a whole reply to go wrong, each with what the failure must say. `stalls` ones end only at the deadline. */
export const FAULTS = [
  // It repeats the request, credentials included, as some providers' error pages do.
  {
    name: "500",
    says: /500/,
    answer: ({ url, headers, body }) => ({
      status: 500,
      body: `${url.search} ${body} ${Object.values(headers).reverse()}`,
    }),
  },
  { name: "429", says: /429|wait/, answer: { status: 429, headers: { "retry-after": "60" }, body: "slow down" } },
  { name: "hang", says: /timed out/, stalls: true, answer: () => HANDLED },
  {
    name: "slow drip",
    says: /timed out/,
    stalls: true,
    answer: raw((response) => {
      const drip = setInterval(() => response.write(" "), 5);
      response.writeHead(200).once("close", () => clearInterval(drip));
    }),
  },
  { name: "reset", says: /cannot be reached/, answer: raw((response) => response.socket.resetAndDestroy()) },
  {
    name: "cut body",
    says: /broke off|cannot be reached/,
    answer: raw((response, body) => {
      response.writeHead(200, { "content-length": body.length + 1 });
      response.write(body.subarray(0, body.length / 2), () => response.socket?.end());
    }),
  },
  {
    name: "HTML with 200",
    kind: "unreadable",
    says: /web page|other than the|without (an Atom feed|the CSV column)|names no event file|records were unreadable/,
    answer: {
      headers: { "content-type": "text/html" },
      body: "<!DOCTYPE html>\n<html><body><h1>Checking your browser</h1></body></html>",
    },
  },
  {
    name: "oversize body",
    says: /larger than/,
    answer: raw((response) => response.writeHead(200, { "content-length": 2 ** 32 }).write("[")),
  },
];

const NONSENSE = { unexpected: true };

/** The default ways to spoil a sample's records. They suit JSON with one main list, and tables with one header line. */
export const spoil = {
  one(body) {
    const json = parsed(body);
    if (json === undefined) return `${String(body).trimEnd()}\nunexpected\n`;
    longestList(json)?.push(NONSENSE);
    return JSON.stringify(json);
  },
  all(body) {
    const json = parsed(body);
    if (json === undefined) return String(body).replace(/\n.+/g, "\nunexpected");
    return JSON.stringify(longestList(json)?.fill(NONSENSE) ? json : NONSENSE);
  },
};

function parsed(body) {
  try {
    return JSON.parse(String(body));
  } catch {
    return undefined;
  }
}

/** The longest list that is not inside a record, unless it is inside the only one. */
function longestList(json) {
  if (typeof json !== "object" || json === null) return undefined;
  if (Array.isArray(json) && json.length > 2) return json;
  const lists = [...Object.values(json).map(longestList), Array.isArray(json) && json].filter(Boolean);
  return lists.sort((a, b) => b.length - a.length)[0];
}
