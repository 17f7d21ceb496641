import { create } from "@bufbuild/protobuf";
import { z } from "zod";
import {
  type CvssScore,
  CvssScoreSchema,
  type Vulnerability,
  VulnerabilitySchema,
} from "../../../gen/worldmon/cyber/v1/cyber_pb.js";
import { maybeText, utcTime } from "../../feeds/records.js";
import { cveId, cveUrl } from "../../models/vulnerabilities.js";

const NIST = "nvd@nist.gov";

const Metric = z.object({
  source: maybeText,
  type: maybeText,
  // Version 2 has its severity here, and later ones inside `cvssData`.
  baseSeverity: maybeText,
  cvssData: z.object({
    version: z.string(),
    vectorString: maybeText,
    baseScore: z.number().min(0).max(10),
    baseSeverity: maybeText,
  }),
});
const Metrics = z.array(Metric).default([]);
const Texts = z.array(z.object({ lang: z.string(), value: z.string() })).default([]);

export const CveRow = z.object({
  cve: z.object({
    id: cveId,
    published: utcTime,
    vulnStatus: maybeText,
    descriptions: Texts,
    weaknesses: z.array(z.object({ description: Texts })).default([]),
    metrics: z
      .object({ cvssMetricV40: Metrics, cvssMetricV31: Metrics, cvssMetricV30: Metrics, cvssMetricV2: Metrics })
      .prefault({}),
  }),
});
type Cve = z.infer<typeof CveRow>["cve"];

/** Of the newest version: NIST's score, else the primary one, else the highest. */
function cvssOf({ cvssMetricV40, cvssMetricV31, cvssMetricV30, cvssMetricV2 }: Cve["metrics"]): CvssScore | undefined {
  const scores = [cvssMetricV40, cvssMetricV31, cvssMetricV30, cvssMetricV2].find(({ length }) => length > 0) ?? [];
  const chosen =
    scores.find(({ source }) => source === NIST) ??
    scores.find(({ type }) => type === "Primary") ??
    [...scores].sort((a, b) => b.cvssData.baseScore - a.cvssData.baseScore)[0];
  if (!chosen) return undefined;
  const { baseScore, baseSeverity, version, vectorString } = chosen.cvssData;
  return create(CvssScoreSchema, {
    score: baseScore,
    severity: baseSeverity || chosen.baseSeverity,
    version,
    vector: vectorString,
    source: chosen.source,
  });
}

/** What NVD adds to an entry of CISA's catalogue. */
export type Assessment = Pick<Vulnerability, "publishedAt" | "nvdStatus" | "cvss">;

export function toAssessment({ published, vulnStatus, metrics }: Cve): Assessment {
  return { publishedAt: BigInt(published), nvdStatus: vulnStatus, cvss: cvssOf(metrics) };
}

export function toVulnerability(cve: Cve): Vulnerability {
  const weaknesses = cve.weaknesses.flatMap(({ description }) => description.map(({ value }) => value));
  return create(VulnerabilitySchema, {
    ...toAssessment(cve),
    id: cve.id,
    description: cve.descriptions.find(({ lang }) => lang === "en")?.value.trim() ?? "",
    // The others are placeholders, such as NVD-CWE-noinfo.
    cwes: [...new Set(weaknesses.filter((weakness) => weakness.startsWith("CWE-")))],
    url: cveUrl(cve.id),
  });
}
