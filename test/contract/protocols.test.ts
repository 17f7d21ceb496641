import { fromJson, toJson } from "@bufbuild/protobuf";
import { Code } from "@connectrpc/connect";
import { createConnectTransport, createGrpcTransport, createGrpcWebTransport } from "@connectrpc/connect-node";
import { describe, expect, test } from "vitest";
import { ruleOf } from "../../src/api/fields.js";
import { startApi } from "../support/api.js";
import { operations } from "./cases.js";

const transportsTo = (baseUrl) => [
  createConnectTransport({ baseUrl, httpVersion: "1.1" }),
  createConnectTransport({ baseUrl, httpVersion: "2", useBinaryFormat: false, useHttpGet: true }),
  createGrpcTransport({ baseUrl }),
  createGrpcWebTransport({ baseUrl, httpVersion: "1.1" }),
];

/** A request that breaks one of the operation's rules and that protobuf can still carry, if there is one. */
function invalidRequest({ method, base }) {
  const required = method.input.fields.find((field) => ruleOf(field).required);
  if (required) return { ...base, [required.name]: undefined };
  const text = method.input.fields.find((field) => field.scalar === 9);
  if (text) return { ...base, [text.name]: text.fieldKind === "list" ? ["x".repeat(3000)] : "x".repeat(3000) };
  return method.input.field.neLat ? { ...base, ne_lat: 91 } : undefined;
}

describe.each(operations.map((operation) => [operation.name, operation]))("%s", (name, operation) => {
  const { method, route, base, before, providers } = operation;
  // With it, a watchlist is made or changed once, and every protocol is told of that one write.
  const headers = route.scope === "alerts" ? { "idempotency-key": "once" } : {};
  const rpc = async (transport, fields) => {
    const request = fromJson(method.input, JSON.parse(JSON.stringify(fields)));
    return toJson(method.output, (await transport.unary(method, undefined, undefined, headers, request)).message);
  };
  // Protobuf's own JSON reader takes our replies too, which makes it an independent judge of our encoder.
  const canonical = (body) => toJson(method.output, fromJson(method.output, body));

  test("HTTP/JSON, Connect, gRPC and gRPC-Web give the same data", async () => {
    const api = await startApi({ sandbox: true });
    await before?.(api);
    await api.ok(name, base, headers);
    await api.app.feeds.idle();
    const body = await api.ok(name, base, headers);
    for (const transport of transportsTo(api.url)) expect(await rpc(transport, base)).toEqual(canonical(body));

    for (const { provider, state } of body.sources ?? []) {
      expect(providers.map(({ id }) => id)).toContain(provider);
      expect(state, provider).toBe("SAMPLE");
    }
    expect(Boolean(body.sources?.length)).toBe(providers.length > 0);
  });

  const invalid = invalidRequest(operation);
  test.runIf(invalid)("they give the same error", async () => {
    const api = await startApi({ sandbox: true });
    const { status, body } = await api.call(name, invalid);
    expect([status, Boolean(body.error)]).toEqual([route.errorsInBody ? 200 : 400, true]);
    for (const transport of transportsTo(api.url)) {
      if (route.errorsInBody) expect(await rpc(transport, invalid)).toEqual(canonical(body));
      else
        await expect(rpc(transport, invalid)).rejects.toMatchObject({
          code: Code.InvalidArgument,
          rawMessage: body.message,
        });
    }
  });
});
