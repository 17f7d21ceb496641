import { create } from "@bufbuild/protobuf";
import { z } from "zod";
import { type TradeRestriction, TradeRestrictionSchema } from "../../../gen/worldmon/trade/v1/trade_pb.js";
import { compareText, newestFirst, type Position, sortedBy } from "../../base/order.js";
import { DAY_MS, isoDate, parseUtc, SECOND_MS } from "../../base/time.js";
import { isEmptyList } from "../../feeds/empty-rule.js";
import { defineFeed, type FeedIo } from "../../feeds/feed.js";
import { maybeLink, maybeText, newest, readRecords } from "../../feeds/records.js";
import { economyByCode } from "../../reference/economies.js";
import { Failure } from "../../upstream/failure.js";
import type { Endpoint } from "../../upstream/provider.js";
import { apiKey, keyHeader, MAX_LIST_ITEMS, prefixed, prefixedCode, statedDay, wto } from "./provider.js";

const restrictions: Endpoint = {
  id: "restrictions",
  baseUrl: "https://api.wto.org/qrs/qrs",
  timeoutMs: 30 * SECOND_MS,
  minIntervalMs: 120,
};

const MAX_PAGES = 30;

/** An optional list whose invalid entries are skipped. */
function listOf<Entry>(schema: z.ZodType<Entry>): z.ZodType<Entry[]> {
  return z
    .array(z.unknown())
    .nullish()
    .transform((entries) => (entries ?? []).flatMap((entry) => schema.safeParse(entry).data ?? []));
}

const maybeDay = z
  .union([z.literal(""), statedDay])
  .nullish()
  .transform((day) => day ?? "");
const Page = z.object({ data: z.array(z.unknown()), meta: z.object({ last_page: z.coerce.number() }).optional() });
const Restriction = z.object({
  id: z.union([z.int(), z.string().min(1)]),
  reporter_member: z.object({ code: prefixedCode, name: z.object({ en: maybeText }).catch({ en: "" }) }),
  general_description: maybeText,
  in_force_from: maybeDay,
  termination_dt: maybeDay,
  measures: listOf(z.object({ flow: maybeText, symbol: maybeText })),
  products: listOf(z.object({ product_code: z.string() })),
  notified_in: listOf(z.object({ notification_dt: maybeDay, document_url: maybeLink })),
});
type Restriction = z.infer<typeof Restriction>;

/** P is a prohibition, CP a conditional one and NAL a licence that is not automatic. Export measures end in -X. */
function measureTypeOf({ measures }: Restriction): string {
  const ban = measures.find(({ symbol }) => /^C?P(-X)?$/i.test(symbol));
  if (ban) return /^export/i.test(ban.flow) || /-X$/i.test(ban.symbol) ? "EXPORT_BAN" : "IMPORT_BAN";
  return measures.some(({ symbol }) => /^NAL(-X)?$/i.test(symbol)) ? "LICENSING" : "QR";
}

function statusOf({ in_force_from, termination_dt }: Restriction, today: string): string {
  if (termination_dt && termination_dt < today) return "TERMINATED";
  return in_force_from && in_force_from <= today ? "IN_FORCE" : "NOTIFIED";
}

function toRestriction(row: Restriction, today: string): TradeRestriction {
  const { code, name } = row.reporter_member;
  const [latest] = row.notified_in.sort((a, b) => compareText(b.notification_dt, a.notification_dt));
  const chapters = [...new Set(row.products.flatMap(({ product_code }) => /\d\d/.exec(product_code) ?? []))].sort();
  return create(TradeRestrictionSchema, {
    id: String(row.id),
    reportingCountry: code,
    reportingCountryName: economyByCode(code)?.name ?? name.en,
    productSector: chapters.length > 0 ? `HS ${chapters.join(", ")}` : "",
    measureType: measureTypeOf(row),
    description: row.general_description,
    status: statusOf(row, today),
    notifiedAt: latest?.notification_dt,
    sourceUrl: latest?.document_url,
  });
}

export const restrictionPosition = ({ notifiedAt, id }: TradeRestriction): Position =>
  newestFirst(parseUtc(notifiedAt) ?? 0, id);

function readPage(member: string, page: number, io: FeedIo): Promise<z.infer<typeof Page>> {
  const query = { reporter_member_code: member ? prefixed(member) : undefined, page };
  return io.json({ endpoint: restrictions, query, headers: keyHeader(io) }, Page);
}

/** The most recently notified restrictions of one member, or of all when the key is empty. */
export const wtoRestrictions = defineFeed<string, TradeRestriction[]>({
  id: "wto/restrictions",
  provider: wto,
  needs: [apiKey],
  lookup: true,
  quotaShare: 0.6,
  freshForMs: () => DAY_MS,
  label: (member) => member,
  plausible: { read: [1, 3000] },
  probe: () => "840",
  outageIfEmpty: { items: "restrictions", applies: (previous, member) => !member || !isEmptyList(previous) },
  async load(member, io) {
    const { data: rows, meta } = await readPage(member, 1, io);
    const pages = meta?.last_page ?? 1;
    for (let page = 2; page <= Math.min(pages, MAX_PAGES); page++) {
      const { data } = await readPage(member, page, io);
      if (data.length === 0) throw new Failure("unreadable", `page ${page} of ${pages} was empty`);
      rows.push(...data);
    }
    const records = await readRecords(rows, Restriction, (row) =>
      !member || row.reporter_member.code === member ? toRestriction(row, isoDate(io.nowMs)) : undefined,
    );
    if (records.read > 0 && records.value.length === 0)
      throw new Failure("unreadable", "answered with other members' restrictions");
    const advice = member ? `for ${member}` : "for all members: name countries for theirs";
    return {
      ...records,
      value: sortedBy(records.value, restrictionPosition).slice(0, MAX_LIST_ITEMS),
      dataAtMs: newest(records.value, ({ notifiedAt }) => parseUtc(notifiedAt)),
      note: pages > MAX_PAGES ? `These are the latest in ${MAX_PAGES} of the ${pages} pages ${advice}` : undefined,
    };
  },
});
