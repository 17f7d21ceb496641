import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { verifyWebhook, WebhookError } from "../../client/src/index.js";

const SECRET = `whsec_${btoa("an invented secret of enough bytes")}`;
const body = '{"type":"test","data":{"title":"花蓮"}}';

function signed(offsetSeconds = 0) {
  const seconds = Math.floor(Date.now() / 1000) + offsetSeconds;
  const signature = new Webhook(SECRET).sign("msg_1", new Date(seconds * 1000), body);
  return { "webhook-id": "msg_1", "webhook-timestamp": String(seconds), "webhook-signature": signature };
}

test("takes text or bytes, any kind of headers, and one good signature among others", async () => {
  const headers = signed();
  const upperCase = Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toUpperCase(), value]));
  for (const request of [
    { body, headers },
    { body: Buffer.from(body), headers: new Headers(headers) },
    { body: new TextEncoder().encode(body).buffer, headers: upperCase },
    { body, headers: { ...headers, "webhook-signature": `v1a,AAAA v1,!! v1,AAAA ${headers["webhook-signature"]}` } },
  ])
    expect(await verifyWebhook(SECRET, request)).toEqual({ type: "test", data: { title: "花蓮" } });
});

test.each([
  ["another body", () => ({ body: `${body} `, headers: signed() }), /No signature matches/],
  ["another id", () => ({ body, headers: { ...signed(), "webhook-id": "msg_2" } }), /No signature matches/],
  ["no signature", () => ({ body, headers: { ...signed(), "webhook-signature": "" } }), /webhook-signature is missing/],
  ["an old time", () => ({ body, headers: signed(-400) }), /too far from now/],
  ["a future time", () => ({ body, headers: signed(400) }), /too far from now/],
  ["a word for a time", () => ({ body, headers: { ...signed(), "webhook-timestamp": "now" } }), /too far from now/],
])("refuses %s", async (_, request, message) => {
  const error = await verifyWebhook(SECRET, request()).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(WebhookError);
  expect(error.message).toMatch(message);
});

test("takes a longer tolerance, and names the receiver's own mistakes", async () => {
  expect((await verifyWebhook(SECRET, { body, headers: signed(-400) }, { toleranceMs: 600_000 })).type).toBe("test");
  await expect(verifyWebhook(SECRET, { body: JSON.parse(body), headers: signed() })).rejects.toThrow(/not parsed JSON/);
  for (const secret of [undefined, "", "whsec_", "not a secret!"])
    await expect(verifyWebhook(secret, { body, headers: signed() })).rejects.toThrow(/whsec_ secret/);
});
