import type { FeatureCollection } from "geojson";
import { Map as MapLibre, NavigationControl, setWorkerUrl } from "maplibre-gl";
import type { Camera } from "./address.js";
import { Drawing } from "./drawing.js";
import type { Box, Point } from "./geometry.js";
import { mapLayers } from "./map-style.js";
import type { Bounds } from "./shared-map.js";
import { changeView, view, watchView } from "./view.js";

const WHOLE_WORLD: [number, number, number, number] = [-170, -48, 190, 70];
/** Clear of the notice of gaps, which lies along the top. */
const PADDING = { top: 48, right: 32, bottom: 24, left: 32 };
const DRAWN_SOURCES = ["names", "shapes", "dots", "items", "marks", "selected"];

/** The map and its camera, which it keeps in step with the view. */
export class World {
  readonly loaded: Promise<MapLibre>;
  readonly drawing: Drawing;
  readonly #map: MapLibre;
  readonly #holds = new Set<AbortSignal>();
  /** The camera that the view and the map last agreed on. */
  #camera: Camera | undefined;
  #isRestoring = false;

  /** Throws where there is no WebGL. */
  constructor(container: HTMLElement, countries: FeatureCollection) {
    setWorkerUrl(new URL("worker.js", import.meta.url).href);
    const empty = { type: "geojson", data: { type: "FeatureCollection", features: [] as [] } } as const;
    const map = new MapLibre({
      container,
      style: {
        version: 8,
        sources: {
          countries: { type: "geojson", data: countries, promoteId: "code" },
          ...Object.fromEntries(DRAWN_SOURCES.map((id) => [id, empty])),
        },
        layers: mapLayers(),
      },
      minZoom: -1,
      maxZoom: 10,
      dragRotate: false,
      touchPitch: false,
      attributionControl: false,
      fadeDuration: 0,
    });
    this.#map = map;
    this.loaded = map.once("style.load").then(() => map);
    this.drawing = new Drawing(map);
    map.touchZoomRotate.disableRotation();
    map.keyboard.disableRotation();
    map.addControl(new NavigationControl({ showCompass: false }), "bottom-right");
    map.on("render", () => container.setAttribute("aria-busy", "true"));
    map.on("idle", () => container.setAttribute("aria-busy", "false"));
    this.#restore(view().camera);
    watchView(["camera"], ({ camera }) => camera === this.#camera || this.#restore(camera));
    let isResizing = false;
    map.on("resize", () => {
      isResizing = true;
      if (!this.#camera) this.#restore(undefined);
      queueMicrotask(() => {
        isResizing = false;
      });
    });
    map.on("moveend", () => isResizing || this.#isRestoring || this.#remember());
  }

  /** Undefined while the map is as wide as the world. */
  get box(): Box | undefined {
    const [[west, south], [east, north]] = this.#map.getBounds().toArray();
    if (east - west > 355) return undefined;
    const rounded = (degrees: number): number => Number(degrees.toFixed(3));
    const wrapped = (degrees: number): number => rounded(degrees - 360 * Math.round(degrees / 360));
    return { sw_lat: rounded(south), sw_lon: wrapped(west), ne_lat: rounded(north), ne_lon: wrapped(east) };
  }

  onMove(act: () => void): void {
    let last = JSON.stringify(this.box);
    this.#map.on("moveend", () => {
      const box = JSON.stringify(this.box);
      if (box !== last) act();
      last = box;
    });
  }

  /** Gives the key of the record that was clicked, or else the country, or neither. */
  onClick(act: (clicked: { at: Point; key: string | undefined; country: string | undefined }) => void): void {
    const map = this.#map;
    map.on("mousemove", ({ point }) => {
      if (!map.isMoving()) map.getCanvas().classList.toggle("pointing", this.drawing.markAt(point) !== undefined);
    });
    map.on("click", ({ point, lngLat }) => {
      if (this.#holds.size > 0) return;
      const country = map.queryRenderedFeatures(point, { layers: ["land"] })[0]?.properties.code;
      act({ at: lngLat.toArray(), key: this.drawing.recordAt(point), country });
    });
  }

  holdClicks(signal: AbortSignal): void {
    if (signal.aborted) return;
    this.#holds.add(signal);
    signal.addEventListener("abort", () => this.#holds.delete(signal));
  }

  fit([west, south, east, north]: Bounds, maxZoom: number): void {
    const options = { padding: PADDING, maxZoom, animate: false };
    this.#map.fitBounds([west, south, east < west ? east + 360 : east, north], options);
  }

  /** Pans only if the point is off the map, or under the element. */
  reveal(point: Point, cover: HTMLElement): void {
    const frame = this.#map.getContainer().getBoundingClientRect();
    const card = cover.getBoundingClientRect();
    const { x, y } = this.drawing.project(point);
    const isBeside = card.top < frame.bottom - 1;
    const isCovered = isBeside && frame.left + x > card.left - 16 && frame.top + y < card.bottom + 16;
    if (!isCovered && x >= 0 && x <= frame.width && y >= 0 && y <= frame.height) return;
    const clearWidth = isBeside ? card.left - frame.left : frame.width;
    this.#map.panBy([x - clearWidth / 2, isCovered && y > 0 ? 0 : y - frame.height / 2], { animate: false });
  }

  #restore(camera: Camera | undefined): void {
    this.#camera = camera;
    this.#isRestoring = true;
    if (camera) this.#map.jumpTo({ center: [camera.lon, camera.lat], zoom: camera.zoom });
    else this.#map.fitBounds(WHOLE_WORLD, { animate: false });
    this.#isRestoring = false;
  }

  #remember(): void {
    const { lat, lng } = this.#map.getCenter().wrap();
    this.#camera = { lat: +lat.toFixed(3), lon: +lng.toFixed(3), zoom: +this.#map.getZoom().toFixed(2) };
    changeView({ camera: this.#camera }, "replace");
  }
}
