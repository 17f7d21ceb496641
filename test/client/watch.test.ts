import { once } from "node:events";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { EventParser } from "../../client/src/events.js";
import { createClient } from "../../client/src/index.js";
import { refusal, startScripted } from "./scripted.js";

const range = { start: 0, end: 1 };
const watch = (client, options) => createClient(client).seismology.listEarthquakes.watch(range, options);
const reply = (id) => `id: ${id}\nevent: reply\ndata: {"n":"${id}"}\n\n`;
const stream = (text, ends) => (response) => {
  response.writeHead(200, { "content-type": "text/event-stream" }).write(text);
  if (ends) response.end();
};

async function take(count, replies) {
  const taken = [];
  for await (const { n } of replies) if (taken.push(n) === count) break;
  return taken;
}

test("events are the same however the text is cut, and whatever ends its lines", () => {
  const text =
    ": beat\n\nid: 1\nevent: reply\ndata: a\u2028b\ndata:c\n\nevent: error\ndata: é\n\nevent: reply\ndata: cut off\n";
  const cuts = fc.array(fc.nat(text.length * 2)).map((places) => places.sort((a, b) => a - b));
  const property = fc.property(fc.constantFrom("\n", "\r\n", "\r"), cuts, (ending, places) => {
    const whole = text.replaceAll("\n", ending);
    const parser = new EventParser();
    expect([0, ...places].flatMap((from, index) => parser.push(whole.slice(from, places[index])))).toEqual([
      { type: "reply", id: "1", data: "a\u2028b\nc" },
      { type: "error", id: "1", data: "é" },
    ]);
  });
  fc.assert(property, { seed: 1 });
});

test("it reconnects with its key and the last id, and closes the connection when the loop is left", async () => {
  const { baseUrl, requests } = await startScripted(stream(reply("a") + reply("b"), true), stream(reply("c")));
  const onError = vi.fn();
  expect(await take(3, watch({ baseUrl, apiKey: "k" }, { onError }))).toEqual(["a", "b", "c"]);
  expect(requests[1].headers).toMatchObject({ accept: "text/event-stream", "x-api-key": "k", "last-event-id": "b" });
  expect(onError).not.toHaveBeenCalled();
  if (!requests[1].socket.destroyed) await once(requests[1].socket, "close").catch(() => undefined);
});

test("trouble is reported and outlived, and the reply is then asked for afresh", async () => {
  const failed = 'event: error\ndata: {"error":"upstream_unavailable","message":"usgs is down"}\n\n';
  const { baseUrl, requests } = await startScripted(
    stream(reply("a") + failed, true),
    refusal(503, "warming_up", 0),
    stream(reply("a")),
  );
  const codes = [];
  expect(await take(2, watch({ baseUrl }, { onError: ({ code }) => codes.push(code) }))).toEqual(["a", "a"]);
  expect(codes).toEqual(["upstream_unavailable", "warming_up"]);
  expect(requests[2].headers["last-event-id"]).toBeUndefined();
});

test.each([400, 401, 403])("a refusal with %i ends it", async (status) => {
  const { baseUrl } = await startScripted(refusal(status, "no"));
  await expect(take(1, watch({ baseUrl }))).rejects.toMatchObject({ status, code: "no" });
});

test("an abort ends it quietly", async () => {
  const { baseUrl } = await startScripted(stream(reply("a")));
  const stop = new AbortController();
  const onError = vi.fn();
  const replies = watch({ baseUrl }, { signal: stop.signal, onError });
  await replies.next();
  const next = replies.next();
  stop.abort();
  expect(await next).toEqual({ done: true, value: undefined });
  expect(onError).not.toHaveBeenCalled();
});

test("a watch that waits for a connection says so, and takes it when it comes", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const response = new Response(reply("a"), { headers: { "content-type": "text/event-stream" } });
  const fetch = vi.fn(() => new Promise((connected) => setTimeout(connected, 20_000, response)));
  const onError = vi.fn();
  const taken = take(1, watch({ baseUrl: "", fetch }, { onError }));
  await vi.advanceTimersByTimeAsync(15_000);
  expect(onError.mock.calls).toMatchObject([[{ code: "network", message: expect.stringContaining("no connection") }]]);
  await vi.advanceTimersByTimeAsync(5000);
  expect([await taken, fetch.mock.calls.length]).toEqual([["a"], 1]);
});

test("with no onError, an outage is one warning on the console", async () => {
  vi.useFakeTimers();
  const warn = vi.spyOn(console, "warn").mockImplementation(() => undefined);
  onTestFinished(() => void vi.useRealTimers().restoreAllMocks());
  const fetch = vi.fn().mockRejectedValue(new Error("connection refused"));
  const stop = new AbortController();
  const taken = take(1, watch({ baseUrl: "", fetch }, { signal: stop.signal }));
  await vi.advanceTimersByTimeAsync(10_000);
  stop.abort();
  expect([await taken, fetch.mock.calls.length > 3]).toEqual([[], true]);
  expect(warn.mock.calls).toEqual([[expect.stringContaining("connection refused")]]);
});

test("a connection that goes silent is replaced", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const texts = [": beat\n\n", reply("a")];
  const fetch = async (_, { signal }) => {
    const start = (body) => {
      body.enqueue(Buffer.from(texts.shift()));
      signal.addEventListener("abort", () => body.error(signal.reason));
    };
    return new Response(new ReadableStream({ start }), { headers: { "content-type": "text/event-stream" } });
  };
  const onError = vi.fn();
  const taken = take(1, watch({ baseUrl: "", fetch }, { onError }));
  await vi.advanceTimersByTimeAsync(60_000);
  expect(onError).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(20_000);
  expect(await taken).toEqual(["a"]);
  expect(onError.mock.calls[0][0].message).toMatch(/went silent/);
});
