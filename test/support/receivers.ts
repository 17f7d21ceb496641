import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { SMTPServer } from "smtp-server";
import { onTestFinished } from "vitest";

/** A webhook receiver on loopback. `answer(request)` gives `[status, headers, body]`, or a promise that may never settle. */
export async function startReceiver(answer = () => [204]) {
  const receiver = { requests: [], connections: 0, answer };
  const server = createServer(async (incoming, response) => {
    const body = await text(incoming).catch(() => undefined);
    if (body === undefined) return;
    const request = { path: incoming.url, headers: incoming.headers, body, json: JSON.parse(body) };
    receiver.requests.push(request);
    const [status, headers, reply] = await receiver.answer(request);
    response.writeHead(status, headers).end(reply);
  }).on("connection", () => receiver.connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => void server.close().closeAllConnections();
  onTestFinished(close);
  const { port } = server.address();
  return Object.assign(receiver, { port, url: `http://127.0.0.1:${port}`, close });
}

export const hanging = () => new Promise(() => undefined);

/** A real SMTP server on loopback. `options` are smtp-server's. */
export async function startMailServer(options = {}) {
  const mails = [];
  const server = new SMTPServer({
    authOptional: true,
    allowInsecureAuth: true,
    disabledCommands: ["STARTTLS"],
    disableReverseLookup: true,
    closeTimeout: 1,
    async onData(stream, { envelope, user }, accept) {
      const raw = await text(stream);
      mails.push({
        from: envelope.mailFrom.address,
        to: envelope.rcptTo.map(({ address }) => address),
        user,
        ...read(raw),
      });
      accept();
    },
    ...options,
  }).on("error", () => undefined);
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  onTestFinished(() => server.close());
  const { port } = server.server.address();
  const env = {
    WORLDMON_SMTP_URL: `smtp://127.0.0.1:${port}`,
    WORLDMON_EMAIL_FROM: "alerts@example.org",
    WORLDMON_EMAIL_ALLOWED_DOMAINS: "example.org",
  };
  return { mails, port, env };
}

const unquoted = (quoted) =>
  decodeURIComponent(quoted.replaceAll("=\r\n", "").replaceAll("%", "%25").replaceAll("=", "%"));

function read(raw) {
  const split = raw.indexOf("\r\n\r\n");
  const lines = raw.slice(0, split).split(/\r\n(?![ \t])/);
  const headers = Object.fromEntries(
    lines.map((line) => [
      line.slice(0, line.indexOf(":")).toLowerCase(),
      line
        .slice(line.indexOf(":") + 1)
        .replaceAll("\r\n", "")
        .trim()
        .replace(/=\?UTF-8\?Q\?(.*?)\?=\s*/g, (_, word) => unquoted(word.replaceAll("_", " "))),
    ]),
  );
  const body = raw.slice(split + 4);
  const isQuoted = headers["content-transfer-encoding"] === "quoted-printable";
  return { headers, text: (isQuoted ? unquoted(body) : body).replaceAll("\r\n", "\n") };
}
