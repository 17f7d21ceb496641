import { createHash } from "node:crypto";
import type { Site } from "../../../gen/worldmon/alerts/v1/watchlist_pb.js";
import { lazy } from "../../base/lazy.js";
import { Slice } from "../../base/slices.js";
import type { Box } from "../../geo/box.js";
import { BoxIndex } from "../../geo/box-index.js";
import { cover } from "../../geo/cover.js";
import type { StoredSite } from "../../store/alerts.js";
import { type Area, areaOf, type EventPlace, eventBounds } from "../area.js";

export interface IndexedSite {
  readonly name: string;
  readonly area: Area;
  /** Tells it from the watchlist's other sites, whose names need not differ. It outlasts changes to the list. */
  readonly key: string;
}

export interface Reached {
  site: IndexedSite;
  distanceKm: number;
}

/** A watchlist's sites, ready to be asked which of them an event reaches. */
export class SiteIndex {
  readonly #byBox = new BoxIndex<IndexedSite>();
  readonly #byCountry = new Map<string, IndexedSite[]>();
  readonly #sites: IndexedSite[] = [];

  static async of(sites: readonly StoredSite[]): Promise<SiteIndex> {
    const index = new SiteIndex();
    const slice = new Slice();
    for (const [at, { site, placeId }] of sites.entries()) {
      const area = await areaOf({ ...site, place: placeId });
      if (area) index.#add({ name: nameOf(site, at), area, key: keyOf(site) });
      if (slice.spent()) await slice.next();
    }
    return index;
  }

  get size(): number {
    return this.#sites.length;
  }

  /** Nearest first. The event has its shape, and `bounds` are its `eventBounds`. */
  reachedBy(event: EventPlace, bounds: readonly Box[]): Reached[] {
    const candidates = this.#byBox.touching(bounds);
    for (const country of event.countries) for (const site of this.#byCountry.get(country) ?? []) candidates.add(site);
    const reached: Reached[] = [];
    for (const site of candidates) {
      const distanceKm = site.area.distanceKm(event);
      if (distanceKm !== undefined) reached.push({ site, distanceKm });
    }
    return reached.sort((a, b) => a.distanceKm - b.distanceKm || (a.site.name < b.site.name ? -1 : 1));
  }

  /** All of the sites, as a few areas. Countries stand apart, as events that only name one are looked up by its code. */
  readonly areas: () => Area[] = lazy(() => {
    const others = this.#sites.map(({ area }) => area).filter(({ country }) => !country);
    const countries = [...this.#byCountry.values()].map(
      (sites) => sites.reduce((a, b) => (b.area.radiusKm > a.area.radiusKm ? b : a)).area,
    );
    if (others.length === 0) return countries;
    const together: Area = {
      boxes: cover(others.flatMap(({ boxes }) => boxes)),
      radiusKm: others.reduce((most, { radiusKm }) => Math.max(most, radiusKm), 0),
      distanceKm: (event, geometry = event.geometry) => {
        const shaped = geometry === event.geometry ? event : { ...event, geometry };
        return this.reachedBy(shaped, eventBounds(shaped))[0]?.distanceKm;
      },
    };
    return [together, ...countries];
  });

  #add(site: IndexedSite): void {
    const { boxes, country } = site.area;
    this.#sites.push(site);
    for (const box of boxes) this.#byBox.add(box, site);
    if (country && !this.#byCountry.get(country)?.push(site)) this.#byCountry.set(country, [site]);
  }
}

function nameOf({ name, place, lat, lon }: Site, index: number): string {
  return name || place || (lat === undefined ? `Site ${index + 1}` : `${lat}, ${lon}`);
}

function keyOf({ name, place, geometry, lat, lon, neLat, neLon, swLat, swLon }: Site): string {
  const text = JSON.stringify([name, place, geometry, lat, lon, neLat, neLon, swLat, swLon]);
  return createHash("sha256").update(text).digest("base64url").slice(0, 11);
}
