import { expect, test } from "vitest";
import { json } from "../../src/sandbox/sample.js";
import { sourceOf, startApi } from "../support/api.js";

const LIST = "cyber/list-vulnerabilities";
const entry = (cveID, dateAdded, vendorProject = "Acme", product = "Gateway") => ({
  cveID,
  dateAdded,
  vendorProject,
  product,
});
const catalog = (vulnerabilities, count = vulnerabilities.length) => json({ count, vulnerabilities });
const cve = (id, metrics) => ({ cve: { id, published: "2026-09-01T00:00:00.000", metrics } });
const idsOf = ({ vulnerabilities }) => vulnerabilities.map(({ id }) => id);

test("filters by vendor, product, id and the whole day of adding", async () => {
  const { ok, upstream } = await startApi();
  const [a, b, c] = ["CVE-2026-0001", "CVE-2026-0002", "CVE-2026-0003"];
  upstream.answer(
    "cisa.gov",
    catalog([entry(a, "2026-10-01"), entry(b, "2026-10-02", "Acme Labs", "Mail"), entry(c, "2026-10-03", "Other")]),
  );
  const noon = Date.UTC(2026, 9, 2, 12);

  for (const [fields, ids] of [
    [{}, [c, b, a]],
    [{ vendor: "ACME" }, [b, a]],
    [{ vendor: "acme", product: "gate" }, [a]],
    [{ start: noon, end: noon }, [b]],
    [{ id: "cve-2026-0003" }, [c]],
    [{ id: "CVE-2026-0004", vendor: "acme" }, []],
  ])
    expect(idsOf(await ok(LIST, fields)), JSON.stringify(fields)).toEqual(ids);
  expect(["cisa.gov", "nvd.nist.gov", "api.first.org"].map((host) => upstream.requestsTo(host).length)).toEqual([
    1, 1, 1,
  ]);
});

test("a catalogue of real size is scored in four calls to NVD", async () => {
  const { walk, upstream } = await startApi();
  const ids = Array.from({ length: 1766 }, (_, index) => `CVE-2025-${10_000 + index}`);
  const metrics = { cvssMetricV2: [{ baseSeverity: "HIGH", cvssData: { version: "2.0", baseScore: 7.5 } }] };
  upstream.answer("cisa.gov", catalog(ids.map((id) => entry(id, "2026-10-01"))));
  upstream.answer("nvd.nist.gov", ({ url }) => {
    const from = Number(url.searchParams.get("startIndex"));
    return json({
      totalResults: ids.length,
      vulnerabilities: ids.slice(from, from + 500).map((id) => cve(id, metrics)),
    });
  });

  const all = await walk(LIST, {}, "vulnerabilities");

  expect(all.filter(({ cvss, epss }) => cvss.severity === "HIGH" && epss)).toHaveLength(1766);
  expect(upstream.requestsTo("nvd.nist.gov").map(({ url }) => url.search)).toEqual(
    [0, 500, 1000, 1500].map((from) => `?hasKev&resultsPerPage=500&startIndex=${from}`),
  );
  expect(upstream.requestsTo("api.first.org")).toHaveLength(18);
});

test("without NVD and EPSS the list says what it lacks, and a CVE outside it is an error", async () => {
  const { ok, call, upstream } = await startApi();
  upstream.fail(/nvd\.nist\.gov|api\.first\.org/);

  const reply = await ok(LIST);

  expect(reply.vulnerabilities).toHaveLength(24);
  expect(reply.vulnerabilities.filter(({ cvss, epss }) => cvss || epss)).toEqual([]);
  for (const provider of ["nvd", "first-epss"])
    expect(sourceOf(reply, provider)).toMatchObject({
      state: "UNAVAILABLE",
      note: expect.stringContaining("left out"),
    });
  expect((await call(LIST, { id: "CVE-2026-1234" })).status).toBe(503);
});

test("look-ups stay inside NVD's keyless limit, and an unknown CVE is said to be so", async () => {
  const { call, upstream } = await startApi();
  upstream.answer("cveId=", json({ totalResults: 0, vulnerabilities: [] }));
  const replies = [];
  for (const last of [1, 2, 3, 4]) replies.push(await call(LIST, { id: `CVE-2026-000${last}` }));

  expect(replies.map(({ status }) => status === 200)).toEqual([true, true, true, false]);
  expect(replies[3].headers.get("retry-after")).toBe("30");
  expect(idsOf(replies[0].body)).toEqual([]);
  expect(sourceOf(replies[0].body, "nvd").note).toContain("does not know CVE-2026-0001");
  expect(upstream.requestsTo("nvd.nist.gov")).toHaveLength(3);
});

test("a catalogue that is shorter than its own count is not served", async () => {
  const { call, upstream } = await startApi();
  upstream.answer("known_exploited", catalog([entry("CVE-2026-0001", "2026-10-01")], 1766));
  expect((await call(LIST)).body.message).toContain("only 1 of its 1766");
});
