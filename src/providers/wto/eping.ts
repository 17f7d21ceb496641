import { create } from "@bufbuild/protobuf";
import { z } from "zod";
import { type TradeBarrier, TradeBarrierSchema } from "../../../gen/worldmon/trade/v1/trade_pb.js";
import { newestFirst, type Position, sortedBy } from "../../base/order.js";
import { HOUR_MS, SECOND_MS } from "../../base/time.js";
import { isEmptyList } from "../../feeds/empty-rule.js";
import { defineFeed } from "../../feeds/feed.js";
import { maybeTitle, plainTextReader } from "../../feeds/markup.js";
import { maybeLink, maybeText, newest, readRecords } from "../../feeds/records.js";
import { economyByCode } from "../../reference/economies.js";
import { Failure } from "../../upstream/failure.js";
import type { Endpoint } from "../../upstream/provider.js";
import { MAX_LIST_ITEMS, prefixed, prefixedCode, statedDay, wto } from "./provider.js";

const eping: Endpoint = {
  id: "eping",
  baseUrl: "https://eping.wto.org/api/v1/azureSearch/getAll",
  timeoutMs: 30 * SECOND_MS,
  minIntervalMs: SECOND_MS,
  maxQueue: 60,
};

const DOMAIN_IDS: Readonly<Record<string, number>> = { TBT: 1, SPS: 2 };

const SearchResult = z.object({ items: z.array(z.unknown()) });
const Notice = z.object({
  documentSymbol: z.string().trim().min(1),
  area: z.enum(["SPS", "TBT"]),
  notificationType: maybeText,
  distributionDate: statedDay,
  notifyingMember: maybeText,
  notifyingMemberCode: prefixedCode.catch(""),
  title: maybeText,
  titlePlain: maybeTitle,
  productsFreeText: maybeText,
  productsFreeTextPlain: maybeTitle,
  objectives: z.array(z.object({ name: maybeText })).catch([]),
  linkToNotification: maybeLink,
});

function toBarrier(notice: z.infer<typeof Notice>, plainText: (html: string) => string): TradeBarrier {
  // The markup is sometimes escaped a second time.
  const textOf = (html: string): string => plainText(html.startsWith("&lt;") ? plainText(html) : html);
  const id = notice.documentSymbol;
  return create(TradeBarrierSchema, {
    id,
    notifyingCountry: notice.notifyingMemberCode,
    notifyingCountryName: economyByCode(notice.notifyingMemberCode)?.name ?? notice.notifyingMember,
    title: notice.titlePlain || textOf(notice.title),
    measureType: notice.area,
    productDescription: notice.productsFreeTextPlain || textOf(notice.productsFreeText),
    objective: notice.objectives.flatMap(({ name }) => name || []).join("; "),
    status: notice.notificationType,
    dateDistributed: notice.distributionDate,
    sourceUrl: notice.linkToNotification || `https://epingalert.org/en/Search?viewData=${encodeURIComponent(id)}`,
  });
}

export const barrierPosition = ({ dateDistributed, id, notifyingCountry }: TradeBarrier): Position =>
  newestFirst(Date.parse(dateDistributed), `${id} ${notifyingCountry}`);

/** The newest notices. An empty member is all members, and an empty area both SPS and TBT. */
export const wtoNotices = defineFeed<{ member: string; area: string }, TradeBarrier[]>({
  id: "wto/notices",
  provider: wto,
  lookup: true,
  freshForMs: () => 6 * HOUR_MS,
  label: ({ member }) => member,
  plausible: { read: [10, 1000] },
  probe: () => ({ member: "", area: "" }),
  outageIfEmpty: { items: "notices", applies: (previous, { member }) => !member || !isEmptyList(previous) },
  async load({ member, area }, io) {
    const query = {
      ...{ language: 1, page: 1, pageSize: MAX_LIST_ITEMS, sortBy: "distributionDate", sortDirection: "desc" },
      domainIds: DOMAIN_IDS[area],
      countryIds: member ? prefixed(member) : undefined,
    };
    // The public site's own endpoint, which takes no key.
    const { items } = await io.json(
      { endpoint: eping, query, headers: { accept: "application/json" }, cost: 0 },
      SearchResult,
    );
    const plainText = await plainTextReader();
    const records = await readRecords(items, Notice, (notice) =>
      (!member || notice.notifyingMemberCode === member) && (!area || notice.area === area)
        ? toBarrier(notice, plainText)
        : undefined,
    );
    if (records.read > 0 && records.value.length === 0)
      throw new Failure("unreadable", "answered with other notices than those asked for");
    return {
      ...records,
      value: sortedBy(records.value, barrierPosition),
      dataAtMs: newest(records.value, ({ dateDistributed }) => Date.parse(dateDistributed)),
    };
  },
});
