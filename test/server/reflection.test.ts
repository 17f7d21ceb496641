import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { Code, createClient } from "@connectrpc/connect";
import { createGrpcTransport } from "@connectrpc/connect-node";
import { expect, test } from "vitest";
import { Health, HealthCheckResponse_ServingStatus as Status } from "../../gen/grpc/health/v1/health_pb.js";
import { ServerReflection } from "../../gen/grpc/reflection/v1/reflection_pb.js";
import { issueKey } from "../support/access.js";
import { DAY, NOW, startApi } from "../support/api.js";

// Buf is written in Go, so it judges our descriptors with none of our code.
const bufCurl = async (...args) =>
  (await promisify(execFile)("node_modules/.bin/buf", ["curl", "--http2-prior-knowledge", ...args])).stdout;
const METHOD = "worldmon.seismology.v1.SeismologyService/ListEarthquakes";

test("buf curl finds every method with no files", async () => {
  const { url, app } = await startApi({ sandbox: true });
  const listed = (await bufCurl("--list-methods", url)).trim().split("\n");
  expect(listed.filter((name) => name.startsWith("worldmon.")).sort()).toEqual(
    app.operations.map(({ method }) => `${method.parent.typeName}/${method.name}`).sort(),
  );
});

test.each(["grpc-v1", "grpc-v1alpha"])(
  "it calls one through %s reflection, where only the call needs a key",
  async (version) => {
    const api = await startApi({ sandbox: true });
    const { key, headers } = await issueKey(api);
    const fields = { start: NOW - DAY, end: NOW, page_size: 1 };
    const args = [
      "--protocol",
      "grpc",
      "--reflect-protocol",
      version,
      "-d",
      JSON.stringify(fields),
      `${api.url}/${METHOD}`,
    ];
    await expect(bufCurl(...args)).rejects.toThrow(/unauthenticated/);
    const reply = JSON.parse(await bufCurl("-H", `x-api-key: ${key}`, ...args));
    expect(reply.earthquakes[0].id).toBe(
      (await api.ok("seismology/list-earthquakes", fields, headers)).earthquakes[0].id,
    );
  },
);

test("reflection has the comments and our options, and says what it does not know", async () => {
  const { url } = await startApi();
  const questions = async function* () {
    yield { messageRequest: { case: "fileContainingSymbol", value: "worldmon.seismology.v1.Nothing" } };
    yield { messageRequest: { case: "allExtensionNumbersOfType", value: "google.protobuf.FieldOptions" } };
    yield { messageRequest: { case: "fileByFilename", value: "worldmon/seismology/v1/seismology.proto" } };
  };
  const answers = [];
  for await (const { messageResponse } of createClient(
    ServerReflection,
    createGrpcTransport({ baseUrl: url }),
  ).serverReflectionInfo(questions()))
    answers.push(messageResponse.value);
  expect(answers).toMatchObject([
    { errorCode: Code.NotFound },
    { extensionNumber: [51002, 51003, 51004, 51005, 51006, 51007, 51008] },
    {},
  ]);
  expect(Buffer.from(answers[2].fileDescriptorProto[0]).toString()).toContain(" The epicentre.");
});

test("the health check needs no key, and follows the store", async () => {
  const api = await startApi();
  await issueKey(api);
  const { check } = createClient(Health, createGrpcTransport({ baseUrl: api.url }));
  expect((await check({})).status).toBe(Status.SERVING);
  expect((await check({ service: METHOD.split("/")[0] })).status).toBe(Status.SERVING);
  await expect(check({ service: "other" })).rejects.toMatchObject({ code: Code.NotFound });
  api.app.store.documents.count = () => Promise.reject(new Error("disk gone"));
  expect((await check({})).status).toBe(Status.NOT_SERVING);
});
