import { lazy } from "../../base/lazy.js";
import { representativePoint } from "../../geo/borders.js";
import type { Point } from "../../geo/geometry.js";
import { countryByName } from "../../reference/countries.js";

// Label points, accurate to about a degree at sea and a tenth of one in port.
const LABELS = `
Western Pacific 18 140; Eastern Pacific 28 -123; Central Pacific 15 -170; Middle Pacific 20 -165; South Pacific -20 -165;
North Pacific 42 -170; Northern Pacific 42 -170; Pacific 15 -160; Philippine Sea 19 132; South China Sea 13 114;
East China Sea 29 125; Yellow Sea 35 123; Sea of Japan 40 135; Sulu Sea 8 120; Celebes Sea 3 122; Java Sea -5 111;
Timor Sea -11 127; Coral Sea -17 154; Tasman Sea -38 160; Solomon Sea -8 154; Bismarck Sea -4 148; Gulf of Thailand 10 102;
Taiwan Strait 24 119.5; Strait of Malacca 4 100; Andaman Sea 10 96; Bay of Bengal 14 88; Indian Ocean -10 75;
Arabian Sea 16 63; North Arabian Sea 22 63; Gulf of Oman 24.5 58.5; Persian Gulf 27 51; Gulf of Aden 12.5 48; Red Sea 20 38.5;
Mediterranean 35 18; Eastern Mediterranean 34 30; Western Mediterranean 39 5; Adriatic 42.5 16; Ionian Sea 38 19;
Aegean Sea 39 25; Black Sea 43 34; Baltic 57 19; North Sea 56 3; Norwegian Sea 68 3; Barents Sea 74 38; English Channel 50 -2;
Atlantic 30 -42; North Atlantic 48 -32; South Atlantic -25 -15; Western Atlantic 33 -73; Eastern Atlantic 38 -15;
Middle Atlantic 32 -42; Caribbean 15 -73; Gulf of Mexico 25 -90; Gulf of Alaska 57 -145; Bering Sea 58 -178;
Yokosuka 35.3 139.7; Sasebo 33.2 129.7; Okinawa 26.3 127.9; Busan 35.1 129.1; Hawaii 21.3 -158; Pearl Harbor 21.4 -158;
San Diego 32.7 -117.2; Bremerton 47.6 -122.6; Norfolk 36.9 -76.3; Mayport 30.4 -81.4; Rota 36.6 -6.3; Souda Bay 35.5 24.1;
Diego Garcia -7.3 72.4;`;

const keyOf = (name: string): string =>
  name
    .trim()
    .toLowerCase()
    .replace(/^the /, "")
    .replace(/ (?:sea|ocean)$/, "");

const pointByName = lazy(
  () =>
    new Map(
      Array.from(LABELS.matchAll(/([A-Z][A-Za-z ]+) (\S+) (\S+);/g), ([, name = "", latitude, longitude]) => [
        keyOf(name),
        { latitude: Number(latitude), longitude: Number(longitude) },
      ]),
    ),
);

/** A label point for a sea, naval port or country. Of "Okinawa, Japan" or "A and B", the first known part counts. */
export function labelPointOf(region: string): Point | undefined {
  for (const part of [region, ...region.split(/,| and /)]) {
    const country = countryByName(part.trim().replace(/^the /i, ""));
    const point = (country && representativePoint(country.alpha2)) ?? pointByName().get(keyOf(part));
    if (point) return point;
  }
  return undefined;
}
