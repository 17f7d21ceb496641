import { deserialize, serialize } from "node:v8";
import { create } from "@bufbuild/protobuf";
import { createConnectTransport, createGrpcTransport } from "@connectrpc/connect-node";
import { expect, test, vi } from "vitest";
import { EarthquakeSchema, SeismologyService } from "../../gen/worldmon/seismology/v1/seismology_pb.js";
import { packSnapshot, unpackSnapshot } from "../../src/feeds/snapshot.js";
import { DAY, HOUR, NOW, startApi } from "../support/api.js";
import { catalogueOf, QUAKES, quake, TODAY } from "../support/quakes.js";

const snapshotOf = (value) => ({ value, read: 1, fetchedAtMs: NOW });
const earthquake = create(EarthquakeSchema, { id: "a", occurredAt: 5n, location: { latitude: 1.5, longitude: 2 } });

test("messages, Maps, bigints and typed arrays come back as they were", () => {
  const snapshot = snapshotOf({ byId: new Map([["a", earthquake]]), column: Float64Array.of(1.5, -2), none: null });
  expect(unpackSnapshot(packSnapshot(snapshot))).toEqual(snapshot);
});

test("any flipped bit, and any cut, is a cache miss", () => {
  const bytes = packSnapshot(snapshotOf([earthquake]));
  for (let bit = 0; bit < bytes.length * 8; bit++) {
    const flipped = Uint8Array.from(bytes, (byte, at) => (at === bit >> 3 ? byte ^ (1 << (bit & 7)) : byte));
    expect(unpackSnapshot(flipped), `bit ${bit}`).toBeUndefined();
  }
  for (let length = 0; length < bytes.length; length++)
    expect(unpackSnapshot(bytes.subarray(0, length))).toBeUndefined();
});

test.each([
  ["a type that is gone", { ...earthquake, $typeName: "worldmon.seismology.v1.Tremor" }],
  ["a field of another type", { ...earthquake, place: 7 }],
])("a message with %s is a cache miss", (_, message) => {
  expect(unpackSnapshot(packSnapshot(snapshotOf([message])))).toBeUndefined();
});

test.each([
  ["format 1", serialize],
  ["format 2", packSnapshot],
])("records stored in %s before a field was added have its default on every protocol", async (_, pack) => {
  const older = await startApi();
  older.upstream.answer("usgs", catalogueOf([quake("a", NOW - HOUR)]));
  const writes = vi.spyOn(older.app.store.cache, "write");
  await older.ok(QUAKES, TODAY);
  const [name, bytes] = writes.mock.calls.find(([key]) => key.startsWith("feed:usgs"));
  const stored = deserialize(serialize(unpackSnapshot(bytes)));
  delete stored.value.records[0].place;

  const { app, ok, url, upstream } = await startApi();
  await app.store.cache.write(name, pack(stored), "shared", NOW + DAY);
  const expected = [{ id: "a", place: "", magnitude: 3, location: { latitude: 10, longitude: 20 } }];
  expect((await ok(QUAKES, TODAY)).earthquakes).toMatchObject(expected);
  const method = SeismologyService.method.listEarthquakes;
  const request = { start: BigInt(TODAY.start), end: BigInt(TODAY.end) };
  for (const transport of [
    createGrpcTransport({ baseUrl: url }),
    createConnectTransport({ baseUrl: url, httpVersion: "1.1", useBinaryFormat: false }),
  ]) {
    const { message } = await transport.unary(method, undefined, undefined, undefined, request);
    expect(message.earthquakes).toMatchObject(expected);
  }
  expect(upstream.requests).toEqual([]);
});
