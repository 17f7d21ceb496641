// What the map draws, bottom first. There are no tiles, and names are set in the browser's own fonts.
import type { ExpressionSpecification, LayerSpecification } from "maplibre-gl";
import { SEVERITIES } from "./kinds.js";
import { colour } from "./symbols.js";

export const DOT_RADIUS = 3;
/** The score at which a country's colour is deepest. */
export const DEEPEST_RISK = 80;

const isType = (type: string): ExpressionSpecification => ["==", ["geometry-type"], type];
const fromItsZoom: ExpressionSpecification = [">=", ["zoom"], ["get", "zoom"]];

export function mapLayers(): LayerSpecification[] {
  const bySeverity: ExpressionSpecification = [
    "to-color",
    ["at", ["get", "rank"], ["literal", SEVERITIES.map(colour)]],
  ];
  const score: ExpressionSpecification = ["number", ["feature-state", "score"], -1];
  const namePaint = { "text-color": colour("name"), "text-halo-color": colour("sea"), "text-halo-width": 0.8 };
  const nameLayout = { "text-font": ["sans-serif"], "text-max-width": 7, "text-padding": 6 };
  return [
    {
      id: "land",
      type: "fill",
      source: "countries",
      paint: {
        "fill-color": [
          "interpolate",
          ["linear"],
          score,
          -1,
          colour("land"),
          0,
          colour("calm"),
          DEEPEST_RISK,
          colour("risk"),
        ],
      },
    },
    { id: "borders", type: "line", source: "countries", paint: { "line-color": colour("border"), "line-width": 0.5 } },
    {
      id: "areas",
      type: "fill",
      source: "shapes",
      // A nationwide event has an outline alone, which leaves its country's own colour readable.
      filter: ["all", isType("Polygon"), ["!", ["get", "nationwide"]]],
      paint: { "fill-color": bySeverity, "fill-opacity": 0.22 },
    },
    {
      id: "outlines",
      type: "line",
      source: "shapes",
      filter: isType("Polygon"),
      paint: { "line-color": bySeverity, "line-width": 1 },
    },
    {
      id: "tracks",
      type: "line",
      source: "shapes",
      filter: isType("LineString"),
      paint: { "line-color": bySeverity, "line-width": 2 },
    },
    {
      id: "chosen",
      type: "line",
      source: "countries",
      filter: false,
      paint: { "line-color": colour("text"), "line-width": 2 },
    },
    {
      id: "dots",
      type: "circle",
      source: "dots",
      paint: { "circle-color": bySeverity, "circle-radius": DOT_RADIUS },
    },
    {
      id: "cities",
      type: "symbol",
      source: "names",
      filter: ["all", ["!", ["has", "code"]], fromItsZoom],
      layout: {
        ...nameLayout,
        "text-field": ["concat", "• ", ["get", "name"]],
        "text-size": 11,
        "text-anchor": "left",
        "text-offset": [-0.25, 0],
        "text-max-width": 30,
        "symbol-sort-key": ["get", "zoom"],
      },
      paint: namePaint,
    },
    {
      id: "country-names",
      type: "symbol",
      source: "names",
      filter: ["all", ["has", "code"], fromItsZoom],
      layout: {
        ...nameLayout,
        "text-field": ["get", "name"],
        "text-size": ["interpolate", ["linear"], ["zoom"], 1, 10, 5, 14],
        "text-letter-spacing": 0.05,
        "text-variable-anchor": ["center", "top", "bottom"],
        "text-radial-offset": 1.6,
        "symbol-sort-key": ["get", "zoom"],
      },
      paint: namePaint,
    },
    {
      id: "items",
      type: "symbol",
      source: "items",
      layout: {
        "icon-image": ["get", "image"],
        "icon-size": ["get", "size"],
        "icon-rotate": ["get", "heading"],
        "icon-allow-overlap": true,
        "icon-ignore-placement": true,
      },
    },
    {
      // Where marks would overlap, the worst is drawn, and the others remain as dots.
      id: "marks",
      type: "symbol",
      source: "marks",
      layout: { "icon-image": ["get", "image"], "icon-padding": 0, "symbol-sort-key": ["-", ["get", "rank"]] },
    },
    {
      id: "selected-shape",
      type: "line",
      source: "selected",
      filter: ["!", isType("Point")],
      paint: { "line-color": colour("accent"), "line-width": 2 },
    },
    {
      id: "selected-point",
      type: "circle",
      source: "selected",
      filter: isType("Point"),
      paint: {
        "circle-radius": 15,
        "circle-opacity": 0,
        "circle-stroke-color": colour("accent"),
        "circle-stroke-width": 2.5,
      },
    },
  ];
}
