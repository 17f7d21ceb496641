import { DAY_MS, isoDate, yearOf } from "../../base/time.js";
import { json, noise, pick, type Sample, type SampleReply } from "../../sandbox/sample.js";
import { dollarsOf, percentOf, yearsTo } from "../../sandbox/trade-figures.js";

const MEMBERS = ["C840", "C156", "U918", "C356", "C076", "C392", "C404", "C036"];
const GOODS = [
  { name: "frozen shrimp", code: "030617" },
  { name: "rice", code: "100630" },
  { name: "fertilisers", code: "310520" },
  { name: "batteries", code: "850760" },
  { name: "toys", code: "950300" },
];

function restrictions(query: URLSearchParams, nowMs: number): SampleReply {
  const asked = query.get("reporter_member_code");
  const data = (asked ? [asked] : MEMBERS).flatMap((code) =>
    GOODS.map((goods, index) => {
      const atMs = nowMs - Math.floor(noise(code, index) * 700) * DAY_MS;
      return {
        id: Number(code.slice(1)) * 10 + index,
        reporter_member: { code },
        general_description: `A sample restriction on ${goods.name}`,
        in_force_from: isoDate(atMs + 30 * DAY_MS),
        termination_dt: index === 0 ? isoDate(atMs + 200 * DAY_MS) : null,
        measures: [
          { flow: pick(["import", "export"], index, code), symbol: pick(["P", "NAL", "GQ"], "kind", code, index) },
        ],
        products: [{ product_code: goods.code }],
        notified_in: [{ notification_dt: isoDate(atMs), document_url: `https://example.org/qr/${code}/${index}` }],
      };
    }),
  );
  return json({ data, meta: { last_page: 1 } });
}

function notices(query: URLSearchParams, nowMs: number): SampleReply {
  const asked = query.get("countryIds");
  const items = (asked ? [asked] : MEMBERS).flatMap((code) =>
    GOODS.flatMap((goods, index) => {
      const [domainId, area] = index < 2 ? ["2", "SPS"] : ["1", "TBT"];
      if ((query.get("domainIds") ?? domainId) !== domainId) return [];
      return {
        area,
        notificationType: "Regular notification",
        distributionDate: `${isoDate(nowMs - Math.floor(noise(index, code) * 40) * DAY_MS)}T00:00:00+00:00`,
        documentSymbol: ` G/${area}/N/SAMPLE/${code}${index}`,
        notifyingMemberCode: code,
        title: `<p>A sample standard for ${goods.name}</p>`,
        productsFreeTextPlain: goods.name,
        objectives: [{ name: area === "SPS" ? "Food safety" : "Consumer information, labelling" }],
        linkToNotification: `https://example.org/eping/${code}/${index}`,
      };
    }),
  );
  return json({ items, totalCount: items.length, endRow: items.length });
}

function wtoTimeseries(query: URLSearchParams, nowMs: number): SampleReply {
  const { i = "", r = "", pc = "", ps } = Object.fromEntries(query);
  const isTrade = i.startsWith("ITS");
  const lastYear = yearOf(nowMs) - 1;
  const Dataset = (ps ? yearsTo(lastYear) : [lastYear]).map((year) => ({
    IndicatorCode: i,
    ReportingEconomyCode: r,
    UnitCode: isTrade ? "USM" : "PCT",
    Year: ps ? year : null,
    Value: isTrade ? Math.round(dollarsOf(year, true, i, r) / 1e6) : percentOf(year, i, r, pc),
  }));
  return json({ Dataset });
}

export const sample: Sample = {
  hosts: ["api.wto.org", "eping.wto.org"],
  answer({ url, nowMs }) {
    if (url.host === "eping.wto.org") return notices(url.searchParams, nowMs);
    return (url.pathname.startsWith("/qrs") ? restrictions : wtoTimeseries)(url.searchParams, nowMs);
  },
};
