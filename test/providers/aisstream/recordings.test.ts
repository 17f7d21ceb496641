import { expect, test } from "vitest";
import { describeRecordings, recording } from "../../support/recordings.js";
import { KEY, SNAPSHOT, startStream } from "../../support/stream.js";

describeRecordings("aisstream", () => {
  test("subscribes once, to the world, and counts every recorded ship in its cell", async () => {
    const lines = recording("aisstream", "messages.jsonl").text().trim().split("\n");
    const reports = lines.map((line) => JSON.parse(line)).filter(({ MessageType }) => MessageType === "PositionReport");
    const stream = await startStream(Date.UTC(2026, 5, 10, 10, 13));
    stream.onSubscribe = (socket) => {
      socket.send(recording("aisstream", "confirmation.json").body);
      socket.send(Buffer.from(JSON.stringify(reports[0])));
    };
    const { ok } = await stream.startNode();
    expect(await ok(SNAPSHOT)).toMatchObject({
      snapshot: { density_zones: [{ id: "51N004E", location: { latitude: 51.936, longitude: 4.061 } }] },
      sources: [{ provider: "aisstream", data_at: Date.UTC(2026, 5, 10, 10, 12, 15, 836) }],
    });

    stream.clock.advance({ seconds: 5 });
    await stream.send(lines);
    const { snapshot, sources } = await ok(SNAPSHOT);
    const { vessels } = await ok("maritime/list-vessels", { mmsi: [319290700, 244810900] });

    expect(vessels).toMatchObject([
      {
        name: "KOSTRA 2",
        location: { latitude: 51.935788, longitude: 4.0606 },
        speed_knots: 0.1,
        course_degrees: 145.3,
      },
      {
        name: "BABBO",
        location: { latitude: 26.09834, longitude: -80.167333 },
        heading_degrees: 35,
        navigational_status: 5,
      },
    ]);
    expect(vessels[0]).not.toHaveProperty("heading_degrees");
    expect(reports).toHaveLength(53);
    expect(snapshot.density_zones.reduce((total, zone) => total + zone.vessel_count, 0)).toBe(
      new Set(reports.map(({ MetaData }) => MetaData.MMSI)).size,
    );
    expect(snapshot.density_zones).toHaveLength(
      new Set(reports.map(({ MetaData }) => `${Math.floor(MetaData.latitude)} ${Math.floor(MetaData.longitude)}`)).size,
    );
    expect(sources[0].note).not.toContain("unreadable");
    expect(stream.handshakes).toEqual(["/stream.aisstream.io/v0/stream"]);
    expect(stream.subscriptions).toEqual([
      {
        APIKey: KEY,
        BoundingBoxes: [
          [
            [-90, -180],
            [90, 180],
          ],
        ],
        FilterMessageTypes: ["PositionReport"],
      },
    ]);
  });

  test("passes on the refusal of a key", async () => {
    const stream = await startStream();
    stream.onSubscribe = (socket) =>
      socket.send(recording("aisstream", "error-key.json").body, () => socket.terminate());
    const { sources } = await (await stream.startNode()).ok(SNAPSHOT);
    expect(sources[0]).toMatchObject({
      provider: "aisstream",
      state: "UNAVAILABLE",
      note: expect.stringContaining("Api Key Is Not Valid"),
    });
  });
});
