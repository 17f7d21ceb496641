import type { LineString, Point, Polygon, Position } from "geojson";
import { TerraDraw, TerraDrawLineStringMode, TerraDrawPointMode, TerraDrawPolygonMode } from "terra-draw";
import { TerraDrawMapLibreGLAdapter } from "terra-draw-maplibre-gl-adapter";
import { holdClicks, loadedMap } from "../shared-map.js";
import type { Site } from "./draft.js";

export type Figure = "site" | "lane" | "area";

export interface Drawing {
  /** Undefined when drawing was stopped. */
  drawn: Promise<Site | undefined>;
  finish(): void;
  cancel(): void;
}

/** About 10 metres. */
const DECIMALS = 4;

export async function startDrawing(figure: Figure, closed: AbortSignal): Promise<Drawing> {
  const map = await loadedMap();
  closed.throwIfAborted();
  if (!map) throw new Error("Drawing needs the map, which this browser cannot show. Add a place or a file.");
  const Mode = { site: TerraDrawPointMode, lane: TerraDrawLineStringMode, area: TerraDrawPolygonMode }[figure];
  const mode = new Mode({ pointerDistance: 12 });
  const draw = new TerraDraw({ adapter: new TerraDrawMapLibreGLAdapter({ map }), modes: [mode] });
  const ended = new AbortController();
  const cancel = (): void => ended.abort();
  let site: Site | undefined;
  draw.on("finish", (id) => {
    const geometry: Point | LineString | Polygon | undefined = draw.getSnapshotFeature(id)?.geometry;
    if (geometry?.type === "Point") {
      const [lon, lat] = tidy(geometry.coordinates);
      site = { lat, lon };
    } else if (geometry) {
      const { type, coordinates } = geometry;
      const tidied = type === "Polygon" ? coordinates.map((ring: Position[]) => ring.map(tidy)) : coordinates.map(tidy);
      site = { geometry: JSON.stringify({ type, coordinates: tidied }) };
    }
    // The click that ends a drawing has yet to reach the map, where it would open a country.
    setTimeout(cancel, 100);
  });
  const { signal } = ended;
  const onKey = (event: KeyboardEvent): void => {
    if (event.key !== "Escape") return;
    event.stopPropagation();
    cancel();
  };
  addEventListener("keydown", onKey, { capture: true, signal });
  closed.addEventListener("abort", cancel, { signal });
  await holdClicks(signal);
  draw.start();
  draw.setMode(mode.mode);
  const drawn = new Promise<Site | undefined>((done) =>
    signal.addEventListener("abort", () => {
      draw.stop();
      done(site);
    }),
  );
  // Terra Draw finishes a shape only by its key or by a click on its end.
  const finish = (): void => void map.getCanvas().dispatchEvent(new KeyboardEvent("keyup", { key: "Enter" }));
  return { drawn, finish, cancel };
}

/** The map repeats east and west, so a drawn longitude can lie past 180 degrees. */
function tidy([longitude = 0, latitude = 0]: Position): Position {
  return [longitude - 360 * Math.round(longitude / 360), latitude].map((degrees) => Number(degrees.toFixed(DECIMALS)));
}
