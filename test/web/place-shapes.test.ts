import { expect, test } from "vitest";
import { uncovered } from "../../web/src/dots.js";
import { riskLines } from "../../web/src/place/risk-lines.js";
import { bandsOf, shapesOf } from "../../web/src/watchlists/site-shapes.js";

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

test("a lane's band reaches its radius to each side and past each end", () => {
  const bandOf = (...coordinates) =>
    bandsOf({ geometry: JSON.stringify({ type: "LineString", coordinates }), radius_km: 111.195 });
  const reach = ([{ coordinates }], axis) => {
    const values = coordinates[0].map((position) => position[axis]);
    return [Math.min(...values), Math.max(...values)].map((degrees) => Number(degrees.toFixed(2)));
  };
  // The radius is one degree of a great circle, which is two of longitude at 60°.
  expect(reach(bandOf([20, 0], [20, 60]), 1)).toEqual([-1, 61]);
  expect(reach(bandOf([20, 0], [20, 60]), 0)).toEqual([18, 22]);
  expect(reach(bandOf([175, 0], [-175, 0]), 0)).toEqual([174, 186]);
  expect(bandOf([0, 80], [179, 80])).toEqual([]);
});

test("of dots that would cover each other the first is drawn, and zooming in parts them", () => {
  const dots = [[10.01, 60.01], [10.02, 60.01], [-10.01, 60.01], [10.01, -60.01], undefined].map((point) => ({
    point,
  }));
  // A hundredth of a degree is 0.03 pixels at zoom 1, and 15 at zoom 10.
  expect(uncovered(dots, 1)).toEqual([dots[0], dots[2], dots[3]]);
  expect(uncovered(dots, 10)).toEqual(dots.slice(0, 4));
});
