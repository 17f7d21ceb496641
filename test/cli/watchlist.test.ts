import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { run } from "../../src/cli/commands/watchlist.js";
import { LIST, startAlerts } from "../support/alerts.js";

it("imports a file to a server, and exports it", async () => {
  const api = await startAlerts();
  const folder = mkdtempSync(join(tmpdir(), "worldmon-"));
  const file = join(folder, "Depots.csv");
  const printed = vi.spyOn(process.stdout, "write").mockReturnValue(true);
  const warned = vi.spyOn(console, "error").mockReturnValue();
  onTestFinished(() => {
    vi.restoreAllMocks();
    rmSync(folder, { recursive: true });
  });
  const watchlist = (...args) => run([...args, "--url", api.url], {});

  writeFileSync(file, "Site;Lat;Lon;Country\nHamburg;10;x;DE");
  await expect(watchlist("import", file)).rejects.toThrow(/Row 2 \("Hamburg"\): lon "x"/);
  writeFileSync(file, "Site;Lat;Lon;Country\nHamburg;10;53,5;DE");
  await expect(watchlist("import", file, "--id", "")).rejects.toThrow("--id needs a value.");
  expect(await watchlist("import", file, "--dry-run")).toBe(0);
  expect(warned).toHaveBeenCalledWith(expect.stringContaining("look swapped"));
  expect(await watchlist("import", file)).toBe(0);

  const { watchlists } = await api.ok(LIST);
  expect(watchlists).toMatchObject([{ name: "Depots", site_count: 1 }]);
  expect(await watchlist("export", watchlists[0].id)).toBe(0);
  expect(printed.mock.lastCall[0]).toBe('\uFEFF"name","lat","lon","country"\r\n"Hamburg",10,53.5,"DE"\r\n');
});
