// Puts records on the map, and finds the one at a pixel. Call its methods once the style has loaded.
import type { Feature, Geometry } from "geojson";
import type { GeoJSONSource, Map as MapLibre, Point as Pixel } from "maplibre-gl";
import { uncovered } from "./dots.js";
import type { Point } from "./geometry.js";
import { type Kind, SEVERITIES, severityOf } from "./kinds.js";
import type { Item, Layer } from "./layer.js";
import { DOT_RADIUS, mapLayers } from "./map-style.js";
import type { PlacedEvent } from "./placed-event.js";
import { colour, DENSITY, eventImage, layerImage, PATH_SIDE, RADIUS } from "./symbols.js";

/** More than fit on a screen. The rest are dots, which cost almost nothing. */
const MOST_MARKS = 1000;
/** How far a click may miss, in pixels. */
const TOLERANCE = 2;

const feature = (geometry: Geometry, properties: object = {}): Feature => ({ type: "Feature", geometry, properties });
const pointAt = (coordinates: Point): Geometry => ({ type: "Point", coordinates });
export const keyOf = ({ event }: Pick<PlacedEvent, "event">): string => `event/${event.id}`;

export class Drawing {
  #all: readonly PlacedEvent[] = [];
  #shown: readonly PlacedEvent[] = [];
  #shaped: readonly PlacedEvent[] = [];
  #dotsZoom: number | undefined;
  readonly #items = new Map<Layer, readonly Item[]>();

  constructor(private readonly map: MapLibre) {
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#repaint());
    map.on("zoomend", () => Math.ceil(map.getZoom()) === this.#dotsZoom || this.#showDots(this.#all));
  }

  showNames(names: Feature[]): void {
    this.#set("names", names);
  }

  /** Both lists are worst first. */
  showEvents(all: readonly PlacedEvent[], shown: readonly PlacedEvent[]): void {
    if (all !== this.#all) {
      this.#showDots(all);
      this.#showShapes(all.filter(({ shape }) => shape));
    }
    if (shown !== this.#shown) this.#showMarks(shown.slice(0, MOST_MARKS));
    [this.#all, this.#shown] = [all, shown];
  }

  showItems(layer: Layer, items: readonly Item[]): void {
    if (this.#items.get(layer) === items) return;
    this.#items.set(layer, items);
    if (layer.id === "risk") return void this.#shade(items);
    if (!this.map.hasImage(layer.id))
      this.map.addImage(layer.id, layerImage(layer.mark, colour(layer.id)), { pixelRatio: DENSITY });
    const features = [...this.#items].flatMap(([{ id: image }, own]) =>
      own.flatMap(({ id, location, size = 1, heading = 0 }) => {
        if (!location) return [];
        const { longitude: lon, latitude: lat } = location;
        const radius = (size * PATH_SIDE) / 2;
        return feature(pointAt([lon, lat]), { key: `${image}/${id}`, lon, lat, radius, image, size, heading });
      }),
    );
    this.#set("items", features);
  }

  showSelected(point?: Point, shape?: Geometry): void {
    const features = [shape, point && pointAt(point)].flatMap((geometry) => (geometry ? feature(geometry) : []));
    this.#set("selected", features);
  }

  outline(country: string): void {
    this.map.setFilter("chosen", country ? ["==", ["get", "code"], country] : false);
  }

  /** The world repeats sideways. This gives the copy of the point that is nearest to a longitude. */
  project([lon, lat]: Point, near = this.map.getCenter().lng): Pixel {
    return this.map.project([lon + 360 * Math.round((near - lon) / 360), lat]);
  }

  /** The map's own answer is by bounding boxes, and can be from before the last move, so each is measured. */
  markAt(pixel: Pixel): string | undefined {
    const near = this.map.unproject(pixel).lng;
    for (const layer of ["marks", "items"]) {
      const [nearest] = this.#drawnNear(pixel, RADIUS.extreme, layer)
        .map(({ properties: { key, lon, lat, radius } }) => ({
          key,
          radius,
          distance: this.project([lon, lat], near).dist(pixel),
        }))
        .filter(({ distance, radius }) => distance <= radius + TOLERANCE)
        .sort((a, b) => a.distance - b.distance);
      if (nearest) return nearest.key;
    }
    return undefined;
  }

  /** What is drawn on top comes first: a mark, a dot, a track, then an area. */
  recordAt(pixel: Pixel): string | undefined {
    return (
      this.markAt(pixel) ??
      this.#dotAt(pixel) ??
      (this.#drawnNear(pixel, TOLERANCE, "tracks")[0] ?? this.#drawnNear(pixel, 0, "areas")[0])?.properties.key
    );
  }

  #dotAt(pixel: Pixel): string | undefined {
    const near = this.map.unproject(pixel).lng;
    let [nearest, least]: [PlacedEvent | undefined, number] = [undefined, DOT_RADIUS + TOLERANCE];
    for (const placed of this.#shown) {
      const distance = placed.point ? this.project(placed.point, near).dist(pixel) : least;
      if (distance < least) [nearest, least] = [placed, distance];
    }
    return nearest && keyOf(nearest);
  }

  #drawnNear({ x, y }: Pixel, reach: number, layer: string): ReturnType<MapLibre["queryRenderedFeatures"]> {
    const corner = (offset: number): [number, number] => [x + offset, y + offset];
    return this.map.queryRenderedFeatures(reach ? [corner(-reach), corner(reach)] : corner(0), { layers: [layer] });
  }

  /** One feature for each severity is far quicker to hand to the map than one for each event. */
  #showDots(all: readonly PlacedEvent[]): void {
    this.#dotsZoom = Math.ceil(this.map.getZoom());
    const points = SEVERITIES.map((): Point[] => []);
    for (const { point, rank } of uncovered(all, this.#dotsZoom)) points[rank]?.push(point);
    const features = points.map((coordinates, rank) => feature({ type: "MultiPoint", coordinates }, { rank }));
    this.#set("dots", features);
  }

  #showShapes(shaped: readonly PlacedEvent[]): void {
    if (shaped.length === this.#shaped.length && shaped.every((own, index) => own === this.#shaped[index])) return;
    this.#shaped = shaped;
    const features = shaped.toReversed().map((placed) => {
      const properties = { key: keyOf(placed), rank: placed.rank, nationwide: placed.event.nationwide };
      return feature(placed.shape as Geometry, properties);
    });
    this.#set("shapes", features);
  }

  #showMarks(worst: readonly PlacedEvent[]): void {
    const features = worst.flatMap((placed) => {
      const { event, point, rank } = placed;
      if (!point) return [];
      const severity = severityOf(event);
      const image = `${event.kind}-${severity}`;
      if (!this.map.hasImage(image))
        this.map.addImage(image, eventImage(event.kind as Kind, severity), { pixelRatio: DENSITY });
      const [lon, lat] = point;
      return feature(pointAt(point), { key: keyOf(placed), lon, lat, radius: RADIUS[severity], image, rank });
    });
    this.#set("marks", features);
  }

  #shade(items: readonly Item[]): void {
    this.map.removeFeatureState({ source: "countries" });
    for (const { shade } of items)
      if (shade?.score !== undefined)
        this.map.setFeatureState({ source: "countries", id: shade.country }, { score: shade.score });
  }

  #repaint(): void {
    for (const { id, paint = {} } of mapLayers())
      for (const [name, value] of Object.entries(paint))
        this.map.setPaintProperty(id, name as "fill-color", value as string);
    for (const { id, mark } of this.#items.keys())
      if (this.map.hasImage(id)) this.map.updateImage(id, layerImage(mark, colour(id)));
  }

  #set(source: string, features: Feature[]): void {
    void this.map.getSource<GeoJSONSource>(source)?.setData({ type: "FeatureCollection", features });
  }
}
