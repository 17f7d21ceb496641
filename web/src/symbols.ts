// The marks, for the page and for the map.
import { el, svg } from "./dom.js";
import { KINDS, type Kind, type Severity } from "./kinds.js";

/** An event mark's radius in pixels. */
export const RADIUS: Readonly<Record<Severity, number>> = {
  unknown: 8,
  minor: 8,
  moderate: 9.5,
  severe: 11,
  extreme: 13,
};
/** Image pixels to each pixel of the page. */
export const DENSITY = 3;
/** The side of the square in which the paths are drawn. */
export const PATH_SIDE = 24;

export const colour = (name: string): string =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

export function kindSymbol(kind: Kind, severity?: Severity): HTMLElement {
  return el("span", `symbol ${severity ?? ""}`, svg("0 0 24 24", KINDS[kind].symbol, ""));
}

function draw(side: number, paint: (pen: OffscreenCanvasRenderingContext2D) => void): ImageData {
  const pixels = side * DENSITY;
  const pen = new OffscreenCanvas(pixels, pixels).getContext("2d", { willReadFrequently: true });
  if (!pen) throw new Error("This browser cannot draw marks.");
  Object.assign(pen, { lineJoin: "round", lineCap: "round" });
  pen.setTransform(DENSITY, 0, 0, DENSITY, pixels / 2, pixels / 2);
  paint(pen);
  return pen.getImageData(0, 0, pixels, pixels);
}

export function eventImage(kind: Kind, severity: Severity): ImageData {
  const radius = RADIUS[severity];
  return draw(2 * radius + 2, (pen) => {
    Object.assign(pen, { fillStyle: colour(severity), strokeStyle: "#fff", lineWidth: 1 });
    pen.arc(0, 0, radius, 0, 2 * Math.PI);
    pen.fill();
    pen.stroke();
    pen.scale(radius / 17, radius / 17);
    pen.translate(-PATH_SIDE / 2, -PATH_SIDE / 2);
    Object.assign(pen, { strokeStyle: colour(`on-${severity}`), lineWidth: 2.6 });
    pen.stroke(new Path2D(KINDS[kind].symbol));
  });
}

export function layerImage(path: string, fill: string): ImageData {
  return draw(PATH_SIDE + 4, (pen) => {
    Object.assign(pen, { fillStyle: fill, strokeStyle: colour("panel"), lineWidth: 3 });
    pen.translate(-PATH_SIDE / 2, -PATH_SIDE / 2);
    pen.stroke(new Path2D(path));
    pen.fill(new Path2D(path));
  });
}
