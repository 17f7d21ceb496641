import { expect, test } from "vitest";
import { riskLines } from "../../web/src/place/risk-lines.js";
import { shapesOf } from "../../web/src/watchlists/site-shapes.js";

const scored = (at, value, { version = 1, coverage = 0.9 } = {}) => [
  { series: "risk/SD", at, value, formula_version: version },
  { series: "risk/SD/coverage", at, value: coverage, formula_version: version },
];

test("a chart has no line across a gap, thin evidence or a change of formula, and keeps a true 0", () => {
  const points = [
    scored(10, 40),
    scored(20, 0),
    scored(40, 0, { coverage: 0.2 }),
    scored(50, 44, { coverage: 0.5 }),
    scored(60, 70, { version: 2 }),
  ].flat();
  expect(riskLines(points, 5, 75, 10)).toEqual({
    times: [0, 10, 20, 30, 40, 50, 60, 70],
    lines: [
      { version: 1, values: [null, 40, 0, null, null, 44, null, null] },
      { version: 2, values: [null, null, null, null, null, null, 70, null] },
    ],
    thinCount: 1,
  });
});

test("a lane is drawn as the great circle that is watched, the short way across 180 degrees", () => {
  const geometry = '{"type":"LineString","coordinates":[[135,45],[-135,45]]}';
  const [{ coordinates }] = shapesOf({ geometry }, true);
  expect(coordinates.at(-1)[0]).toBeCloseTo(225);
  // Half way, tan(latitude) = tan 45° / cos 45°, which is 54.7°.
  expect(Math.max(...coordinates.map(([, latitude]) => latitude))).toBeCloseTo(54.7, 0);
});
