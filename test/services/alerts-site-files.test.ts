import { describe, expect, it } from "vitest";
import { readSites } from "../../src/services/alerts/site-file/read.js";
import { GET, LIST, startAlerts } from "../support/alerts.js";

const [READ, IMPORT, EXPORT] = ["read", "import", "export"].map((verb) => `alerts/${verb}-sites`);
const read = (file) => readSites({ text: "", fileBase64: Buffer.from(file).toString("base64") });
const SHEET = "name,lat,lon,radius_km\nHsinchu,24.8,121,150\nSão Paulo,-23.5,-46.75,12.5\n";
const SITES = [
  { name: "Hsinchu", lat: 24.8, lon: 121, radiusKm: 150 },
  { name: "São Paulo", lat: -23.5, lon: -46.75, radiusKm: 12.5 },
];
const feature = (properties, geometry) => ({ type: "Feature", properties, geometry });
const point = (...coordinates) => ({ type: "Point", coordinates });
const collection = (...features) => JSON.stringify({ type: "FeatureCollection", features });

describe("reading a file", () => {
  const european = SHEET.replaceAll(",", ";").replaceAll(".", ",");
  it.each(
    Object.entries({
      "semicolons and decimal commas": european,
      "a sep= line": `sep=;\r\n${european}`,
      "tabs in UTF-16": Buffer.from(`\uFEFF${SHEET.replaceAll(",", "\t")}`, "utf16le"),
      "a byte-order mark and CR": `\uFEFF${SHEET.replaceAll("\n", "\r")}`,
      "titles, empty rows and a repeated header": `Location\nOur sites, 2026\n\n${SHEET}\n,,,\nname,lat,lon,radius_km\n`,
      "other headings, in another order":
        'ID,LONGITUDE (°),Site Name,Latitude_DD,City,Radius (m),Notes\n1,121,Hsinchu,24.8,x,"150,000.0","a\nb"\n2,−46.75, São Paulo ,-23.5,y,12 500,5" pipe',
      "minutes and hemispheres": `name;lat;lon;radius\nHsinchu;24°48'N;E 121;150 km\nSão Paulo;23° 30′ 0″ S;46,75°W;12,5`,
      "both coordinates in one cell": 'name,GPS,radius\nHsinchu,"24.8, 121",150\nSão Paulo,23.5S 46.75W,12.5',
      GeoJSON: collection(
        feature({ NAME: "Hsinchu", Radius: 150, lat: 0 }, point(121, 24.8, 30)),
        feature({ name: "São Paulo", radius_km: "12.5", place: null }, point(-46.75, -23.5)),
      ),
    }),
  )("reads %s", async (_, file) => {
    expect(await read(file)).toMatchObject({ sites: SITES, problems: [] });
  });

  it("takes a place, within the row's country or state", async () => {
    const { sites } = await read("City,State,Country\nParis,,France\nLondon,,CA\nPortland,ME,\nSuez Canal,,Egypt");
    expect(sites.map(({ place }) => place)).toEqual(["Paris", "London, Canada", "Portland, Maine", "Suez Canal"]);
    expect((await read("place\nParis, France")).sites).toMatchObject([{ place: "Paris, France" }]);
  });

  it("names every bad row as a spreadsheet numbers it", async () => {
    const rows = ["A,121,24.8", "", "B,1,", "C,north,2", "D,24,8,121,0", 'E,1,2,"1,500"', "F", "Good,1,2", "G,5E,5N"];
    const { sites, problems } = await read(["Title", "name,lat,lon,radius", ...rows].join("\n"));
    expect(sites).toMatchObject([{ name: "Good" }]);
    expect(problems.map(({ message }) => message)).toEqual(
      [
        /^Row 3 \("A"\): .*look swapped/,
        /^Row 5 .*missing: lon/,
        /^Row 6 .*"north" is not a number/,
        /^Row 7 .*5 cells, and the header has 4/,
        /^Row 8 .*may mean 1500 or 1.5/,
        /^Row 9 .*no position/,
        /^Row 11 .*look swapped/,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
  });

  it("tells a row of sums from a site called Total", async () => {
    expect((await read(`${SHEET}Total,1.3,74.25,162.5`)).problems).toMatchObject([{ row: 4 }]);
    expect((await read(`${SHEET}Total,４８.９,2.2,5`)).sites[2]).toMatchObject({ name: "Total", lat: 48.9 });
  });

  it("warns of what is doubtful", async () => {
    const rows = ["A,10,53.5,Germany", "B,53.5,10,DE", "C,40,100,US", "D,0,0,", "B,53.5,10,DE", "Rig,58,1.5,UK"];
    expect((await read(["name,lat,lon,country,owner", ...rows].join("\n"))).warnings).toEqual([
      'Row 2 ("A"): Latitude and longitude look swapped: 10, 53.5 is not in Germany, but 53.5, 10 is.',
      expect.stringMatching(/^Row 4 .*nor near it/),
      expect.stringMatching(/^Row 5 .*0, 0/),
      'Row 6 ("B"): It repeats row 3.',
      'Not read, and not kept: "owner"',
    ]);
  });

  it.each([
    [Buffer.from(SHEET, "latin1"), /Line 3 .*not UTF-8/],
    [Buffer.from(SHEET, "utf16le"), /UTF-16 with no byte-order mark/],
    ["PK\x03\x04\x14\0", /\.xlsx.*Save it as "CSV/],
    ["Hsinchu,24.8,121", /No header/],
    ["name,lat,lon\n", /no sites/],
    ["lat,lon,Lat\n1,2,3", /Two headings/],
    ['name,lat,lon\nA,1,2\n"B,3,4', /Row 3 has a quotation mark/],
    ['name,lat,lon\n"A,1,2\n"B",3,4', /Row 2 has a quotation mark/],
    ['{"type":"Point",', /not valid JSON/],
    ['{"type":"FeatureCollection","crs":{"properties":{"name":"EPSG:3857"}},"features":[]}', /WGS 84/],
    [`lat,lon\n${"1,2\n".repeat(20_001)}`, /20000 sites/],
  ])("refuses a whole file with its cause (%#)", async (file, cause) => {
    await expect(read(file)).rejects.toThrow(cause);
  });
});

describe("importing and exporting", () => {
  it("replaces or appends, and changes nothing in a dry run, at an old version or with a bad row", async () => {
    const api = await startAlerts();
    const { watchlist } = await api.ok(IMPORT, { name: "Plants", text: SHEET });
    const into = { watchlist_id: watchlist.id, text: "name,lat,lon,radius\nHsinchu,24.8,121,150\nOslo,59.9,10.7," };
    expect(await api.ok(IMPORT, { ...into, dry_run: true })).toMatchObject({ added: 1, removed: 1, unchanged: 1 });
    await api.ok(IMPORT, { name: "Other", text: SHEET, dry_run: true });
    const bad = `${into.text}\nBad,x,1`;
    expect(await api.ok(READ, { text: bad })).toMatchObject({ problems: [{ row: 4 }] });
    expect((await api.call(IMPORT, { ...into, text: bad })).body.message).toMatch(/^Nothing was imported.\nRow 4/);
    expect((await api.call(IMPORT, { ...into, version: 7 })).status).toBe(409);
    expect((await api.ok(LIST)).watchlists).toMatchObject([{ name: "Plants", version: 1, site_count: 2 }]);

    const namesAfter = async (fields) => (await api.ok(IMPORT, fields)).watchlist.sites.map(({ name }) => name);
    expect(await namesAfter({ ...into, append: true })).toEqual(["Hsinchu", "São Paulo", "Oslo"]);
    expect(await namesAfter(into)).toEqual(["Hsinchu", "Oslo"]);
  });

  it.each(["csv", "geojson"])("gives back every kind of site through %s", async (file_format) => {
    const api = await startAlerts();
    const shape = (type, coordinates) => JSON.stringify({ type, coordinates: JSON.parse(coordinates) });
    const sites = [
      ...["=1+1", "'=1+1", "'t Zand", "-", "@x", 'a;"b",\nc', "新竹"].map((name) => ({ name, lat: -1e-7, lon: 0 })),
      { place: "Strait of Hormuz", radius_km: 1.125, country: "OM" },
      { name: "Lane", geometry: shape("LineString", "[[103,1],[80,5]]"), radius_km: 0 },
      { name: "Area", geometry: shape("Polygon", "[[[0,0],[1,0],[1,1],[0,0]]]") },
      { name: "Box", ne_lat: 5, ne_lon: -170, sw_lat: -5, sw_lon: 170 },
    ];
    const { id } = await api.watch({ sites });
    const { text } = await api.ok(EXPORT, { watchlist_id: id, file_format });
    if (file_format === "csv") expect(text).toContain(`\r\n"'=1+1",-1e-7,0,`);
    const { watchlist } = await api.ok(IMPORT, { name: "Copy", text });
    expect(watchlist.sites).toMatchObject(sites);
    expect(watchlist.sites).toEqual((await api.ok(GET, { id })).watchlist.sites);
  });
});
