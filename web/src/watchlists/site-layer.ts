import type { Geometry } from "geojson";
import type { GeoJSONSource, Map as MapLibre } from "maplibre-gl";
import { api } from "../api.js";
import { boundsOf } from "../place/bounds.js";
import { loadedMap, moveTo } from "../shared-map.js";
import type { Site } from "./draft.js";
import { bandsOf, shapesOf } from "./site-shapes.js";

const SOURCE = "sites";
const MOST_CIRCLES = 500;
/** Each takes a request. */
const MOST_PLACES = 20;

const located = new Map<string, Site>();

/** Shows a watchlist's sites on the map, until the signal aborts. */
export class SiteLayer {
  static #showing: readonly Site[] | undefined;

  constructor(private readonly closed: AbortSignal) {
    closed.addEventListener("abort", () => void this.#draw([]));
  }

  async show(sites: readonly Site[], mode?: "fit"): Promise<void> {
    if (this.closed.aborted) return;
    const shapes = await this.#draw(sites);
    const bounds = mode && boundsOf(shapes);
    if (bounds) await moveTo(bounds, 6);
  }

  /** Gives what it drew, which is nothing when a later call has overtaken it. */
  async #draw(sites: readonly Site[]): Promise<Geometry[]> {
    SiteLayer.#showing = sites;
    const named = sites.filter(({ place }) => place).slice(0, MOST_PLACES);
    const [map, places] = await Promise.all([loadedMap(), Promise.all(named.map(locate))]);
    if (!map || SiteLayer.#showing !== sites) return [];
    const shapes = [...sites, ...places].flatMap((site) => shapesOf(site, sites.length <= MOST_CIRCLES));
    const bands = sites.length <= MOST_CIRCLES ? sites.flatMap(bandsOf) : [];
    const features = [...shapes, ...bands].map((geometry, index) => ({
      type: "Feature" as const,
      geometry,
      properties: { isBand: index >= shapes.length },
    }));
    if (!map.getSource(SOURCE)) addLayers(map);
    void map.getSource<GeoJSONSource>(SOURCE)?.setData({ type: "FeatureCollection", features });
    return shapes;
  }
}

/** A place that cannot be looked up is still listed and watched, and only goes undrawn. */
async function locate({ place: query = "", radius_km }: Site): Promise<Site> {
  if (!located.has(query)) {
    const reply = await api.events.listPlaces({ query, limit: 1 }).catch(() => undefined);
    const place = reply?.places[0];
    if (place)
      located.set(query, { lat: place.location?.latitude, lon: place.location?.longitude, radius_km: place.radius_km });
  }
  const found = located.get(query) ?? {};
  // A place with an outline is marked by a point inside it.
  return { ...found, radius_km: found.radius_km === undefined ? 0 : (radius_km ?? found.radius_km) };
}

function addLayers(map: MapLibre): void {
  // It must show on both themes.
  const colour = "#2f81f7";
  map.addSource(SOURCE, { type: "geojson", data: { type: "FeatureCollection", features: [] } });
  map.addLayer(
    {
      id: "site-areas",
      type: "fill",
      source: SOURCE,
      filter: ["==", "$type", "Polygon"],
      // The opacity is the whole layer's, so that shapes are no darker where they overlap.
      paint: { "fill-color": colour, "fill-layer-opacity": 0.16 },
    },
    "dots",
  );
  map.addLayer({
    id: "site-lines",
    type: "line",
    source: SOURCE,
    filter: ["!", ["get", "isBand"]],
    paint: { "line-color": colour, "line-width": 2 },
  });
  map.addLayer({
    id: "site-points",
    type: "circle",
    source: SOURCE,
    filter: ["==", "$type", "Point"],
    paint: { "circle-color": "#fff", "circle-radius": 3, "circle-stroke-color": colour, "circle-stroke-width": 2.5 },
  });
}
