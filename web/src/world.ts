import type { FeatureCollection } from "geojson";
import { type GeoJSONSource, Map as MapLibre, NavigationControl, type Point, Popup, setWorkerUrl } from "maplibre-gl";
import type { Box, Item, Layer } from "./layer.js";
import { LAYERS } from "./layers.js";
import type { Bounds } from "./shared-map.js";
import { changeView, watchView } from "./view.js";

export interface WorldEvents {
  pickItem(layer: Layer, item: Item): void;
  pickCountry(code: string): void;
  move(): void;
}

const MARK_PIXELS = 24;
const DENSITY = 3;
const BOXED_FROM_ZOOM = 3;
const NOTHING: FeatureCollection = { type: "FeatureCollection", features: [] };

const colour = (name: string): string =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** The drawing itself. It has no tiles and no fonts, so it needs no other server. */
export class World {
  readonly #map: MapLibre;
  readonly #items = new Map<string, readonly Item[]>();
  readonly #ready: Promise<unknown>;
  readonly #marked: readonly Layer[];
  readonly #holds = new Set<AbortSignal>();
  readonly #popup = new Popup({ maxWidth: "min(340px, 86vw)", offset: 10, closeOnClick: false });

  /** Throws where there is no WebGL. */
  constructor(container: HTMLElement, countries: FeatureCollection) {
    setWorkerUrl(new URL("worker.js", import.meta.url).href);
    this.#marked = LAYERS.filter(({ id }) => id !== "risk");
    this.#map = new MapLibre({
      container,
      style: {
        version: 8,
        sources: { countries: { type: "geojson", data: countries, promoteId: "code" } },
        layers: [
          { id: "land", type: "fill", source: "countries" },
          { id: "borders", type: "line", source: "countries", paint: { "line-width": 0.5 } },
          { id: "chosen", type: "line", source: "countries", filter: false, paint: { "line-width": 2 } },
        ],
      },
      bounds: container.clientWidth < 600 ? [-30, -35, 110, 60] : [-168, -48, 192, 70],
      maxZoom: 9,
      dragRotate: false,
      touchPitch: false,
      attributionControl: false,
      fadeDuration: 0,
    });
    const map = this.#map;
    map.touchZoomRotate.disableRotation();
    map.keyboard.disableRotation();
    map.addControl(new NavigationControl({ showCompass: false }), "bottom-right");
    this.#ready = map.once("style.load").then(() => this.#addLayers());
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#ready.then(() => this.#paint()));
    watchView(["camera"], ({ camera }) => camera && map.jumpTo({ center: camera, zoom: camera.zoom }));
    map.on("moveend", () => {
      const { lat, lng } = map.getCenter().wrap();
      const camera = { lat: +lat.toFixed(3), lon: +lng.toFixed(3), zoom: +map.getZoom().toFixed(2) };
      changeView({ camera }, "replace");
    });
    map.on("render", () => container.setAttribute("aria-busy", "true"));
    map.on("idle", () => container.setAttribute("aria-busy", "false"));
    map.on("mousemove", ({ point }) => map.getCanvas().classList.toggle("pointing", this.#markAt(point) !== undefined));
  }

  get loaded(): Promise<MapLibre> {
    return this.#ready.then(() => this.#map);
  }

  fit([west, south, east, north]: Bounds, maxZoom: number): void {
    this.#map.fitBounds([west, south, east < west ? east + 360 : east, north], {
      padding: 32,
      maxZoom,
      animate: false,
    });
  }

  holdClicks(signal: AbortSignal): void {
    if (signal.aborted) return;
    this.#holds.add(signal);
    signal.addEventListener("abort", () => this.#holds.delete(signal));
  }

  listen(events: WorldEvents): void {
    const map = this.#map;
    map.on("moveend", events.move);
    map.on("click", ({ point }) => {
      if (this.#holds.size > 0) return;
      const mark = this.#markAt(point);
      if (mark) return events.pickItem(...mark);
      if (this.#popup.isOpen()) return void this.closePopup();
      const code = map.queryRenderedFeatures(point, { layers: ["land"] })[0]?.properties.code;
      if (code) events.pickCountry(code);
    });
  }

  get box(): Box | undefined {
    if (this.#map.getZoom() < BOXED_FROM_ZOOM) return undefined;
    const [[west, south], [east, north]] = this.#map.getBounds().toArray();
    return { sw_lon: Math.floor(west), sw_lat: Math.floor(south), ne_lon: Math.ceil(east), ne_lat: Math.ceil(north) };
  }

  async show(layer: Layer, items: readonly Item[]): Promise<void> {
    await this.#ready;
    if (this.#items.get(layer.id) === items) return;
    this.#items.set(layer.id, items);
    if (!this.#marked.includes(layer)) {
      this.#map.removeFeatureState({ source: "countries" });
      for (const { shade } of items)
        if (shade?.score !== undefined)
          this.#map.setFeatureState({ source: "countries", id: shade.country }, { score: shade.score });
      return;
    }
    const features = items.flatMap(({ location, size, heading = 0 }, index) => {
      const geometry = location && { type: "Point" as const, coordinates: [location.longitude, location.latitude] };
      return geometry ? { type: "Feature" as const, geometry, properties: { index, size, heading } } : [];
    });
    await this.#map.getSource<GeoJSONSource>(layer.id)?.setData({ ...NOTHING, features });
  }

  /** False for an item with no place. */
  openPopup({ location }: Item, content: HTMLElement): boolean {
    if (!location) return false;
    const centre = this.#map.getCenter().lng;
    const place: [number, number] = [
      location.longitude + 360 * Math.round((centre - location.longitude) / 360),
      location.latitude,
    ];
    if (!this.#map.getBounds().contains(place)) this.#map.jumpTo({ center: place });
    this.#popup.setLngLat(place).setDOMContent(content).addTo(this.#map);
    return true;
  }

  closePopup(): boolean {
    const wasOpen = this.#popup.isOpen();
    this.#popup.remove();
    return wasOpen;
  }

  async outline(code: string): Promise<void> {
    await this.#ready;
    this.#map.setFilter("chosen", code ? ["==", ["get", "code"], code] : false);
  }

  #addLayers(): void {
    for (const { id } of this.#marked.toReversed()) {
      this.#map.addSource(id, { type: "geojson", data: NOTHING });
      this.#map.addLayer({
        id,
        type: "symbol",
        source: id,
        layout: {
          "icon-image": id,
          "icon-size": ["interpolate", ["linear"], ["zoom"], 1, ["get", "size"], 7, ["*", 1.7, ["get", "size"]]],
          "icon-rotate": ["get", "heading"],
          "icon-allow-overlap": true,
          "icon-ignore-placement": true,
        },
        paint: { "icon-opacity": id === "earthquakes" ? 0.7 : 0.92 },
      });
    }
    this.#paint();
  }

  #paint(): void {
    const map = this.#map;
    const score: ["number", ["feature-state", string], number] = ["number", ["feature-state", "score"], -1];
    map.setPaintProperty("land", "fill-color", [
      "interpolate",
      ["linear"],
      score,
      -1,
      colour("land"),
      0,
      colour("calm"),
      80,
      colour("risk"),
    ]);
    map.setPaintProperty("borders", "line-color", colour("border"));
    map.setPaintProperty("chosen", "line-color", colour("text"));
    for (const { id, mark } of this.#marked) {
      if (map.hasImage(id)) map.updateImage(id, drawMark(mark, colour(id)));
      else map.addImage(id, drawMark(mark, colour(id)), { pixelRatio: DENSITY });
    }
  }

  #markAt({ x, y }: Point): [Layer, Item] | undefined {
    if (!this.#map.getLayer("earthquakes")) return undefined;
    const layers = this.#marked.map(({ id }) => id);
    const [found] = this.#map.queryRenderedFeatures(
      [
        [x - 3, y - 3],
        [x + 3, y + 3],
      ],
      { layers },
    );
    const layer = this.#marked.find(({ id }) => id === found?.layer.id);
    const item = layer && this.#items.get(layer.id)?.[found?.properties.index];
    return layer && item && [layer, item];
  }
}

function drawMark(path: string, fill: string): ImageData {
  const side = (MARK_PIXELS + 4) * DENSITY;
  const pen = new OffscreenCanvas(side, side).getContext("2d") as OffscreenCanvasRenderingContext2D;
  Object.assign(pen, { fillStyle: fill, strokeStyle: colour("panel"), lineWidth: 3, lineJoin: "round" });
  pen.setTransform(DENSITY, 0, 0, DENSITY, 2 * DENSITY, 2 * DENSITY);
  pen.stroke(new Path2D(path));
  pen.fill(new Path2D(path));
  return pen.getImageData(0, 0, side, side);
}
