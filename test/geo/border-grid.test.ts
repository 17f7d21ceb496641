import { borders, featuresContaining } from "@rapideditor/country-coder";
import { expect, test } from "vitest";
import { cachedBetweenBorders } from "../../src/geo/border-grid.js";
import { noise } from "../../src/sandbox/sample.js";

test("it gives the lookup's own answers beside the world's borders", () => {
  const rings = borders.features.flatMap(({ geometry }) => geometry?.coordinates.flat() ?? []);
  const lookUp = ({ latitude, longitude }) => featuresContaining([longitude, latitude])[0]?.properties.id;
  const cached = cachedBetweenBorders(rings, lookUp);
  let draws = 0;
  const random = () => noise("borders", draws++);
  const points = rings
    .flatMap((ring) => ring.slice(1).map((end, index) => [ring[index], end]))
    .flatMap(([[x0, y0], [x1, y1]]) => {
      const along = random();
      const near = (from, to) => from + (to - from) * along + (random() - 0.5) * 0.4;
      return [1, 2, 3].map(() => ({ longitude: near(x0, x1), latitude: near(y0, y1) }));
    })
    .filter(({ latitude, longitude }) => Math.abs(latitude) < 90 && Math.abs(longitude) < 180);
  expect(points.length).toBeGreaterThan(10_000);
  expect(points.filter((point) => cached(point) !== lookUp(point))).toEqual([]);
});

test("away from a border, a cell is looked up once", () => {
  let lookups = 0;
  const cached = cachedBetweenBorders(
    [
      [
        [0.1, -5],
        [0.1, 5],
      ],
    ],
    ({ longitude }) => {
      lookups++;
      return longitude > 0.1;
    },
  );
  const answers = [0.05, 0.15, 3.01, 3.02, 3.03].map((longitude) => cached({ latitude: 1.1, longitude }));
  expect([answers, lookups]).toEqual([[false, true, true, true, true], 3]);
});
