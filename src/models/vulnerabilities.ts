import { z } from "zod";
import type { Vulnerability } from "../../gen/worldmon/cyber/v1/cyber_pb.js";
import { newestFirst, type Position } from "../base/order.js";

export const cveId: z.ZodType<string> = z
  .string()
  .trim()
  .regex(/^CVE-\d{4}-\d{4,}$/);

export function cveUrl(id: string): string {
  return `https://nvd.nist.gov/vuln/detail/${id}`;
}

export function latestAddedFirst({ addedAt, id }: Vulnerability): Position {
  return newestFirst(addedAt ?? 0, id);
}
