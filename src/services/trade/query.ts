import type { GetTariffTrendsRequest, GetTradeFlowsRequest } from "../../../gen/worldmon/trade/v1/trade_pb.js";
import { invalid, quoted } from "../../base/errors.js";
import { type Economy, economyByCode, WORLD } from "../../reference/economies.js";
import { findCountry } from "../../reference/written-countries.js";

/** Selects a tariff or trade series. */
export interface SeriesQuery {
  reporter: Economy;
  partner: Economy;
  /** Two digits, or empty for all products. */
  chapter: string;
  years: number;
}

function economyOf(field: string, text: string): Economy {
  const economy = economyByCode(text) ?? economyByCode(findCountry(text, field)?.alpha2 ?? text);
  if (economy) return economy;
  throw invalid(`${field} must be a WTO code such as 840, or an ISO 3166-1 country code or name, not ${quoted(text)}.`);
}

export function memberOf(field: string, text: string): Economy {
  const economy = economyOf(field, text);
  if (economy === WORLD) throw invalid(`${field} must be one economy, not the world.`);
  return economy;
}

export function seriesQueryOf(request: GetTariffTrendsRequest | GetTradeFlowsRequest): SeriesQuery {
  const reporter = memberOf("reporting_country", request.reportingCountry);
  const partner = economyOf("partner_country", request.partnerCountry);
  if (partner.code === reporter.code)
    throw invalid(`partner_country must differ from reporting_country, which is ${reporter.code}.`);
  const { productSector, years } = request;
  return {
    reporter,
    partner,
    chapter: productSector === "" ? "" : productSector.replace(/\D/g, "").padStart(2, "0"),
    years,
  };
}

/** Names a chapter, or a group of them such as 84-85_MachElec. */
export function sectorOf(product: string): string {
  const [, first, last = first] = /^(\d\d)(?:-(\d\d))?/.exec(product) ?? [];
  if (!first) return "All products";
  return first === last ? `HS ${first}` : `HS ${first}-${last}`;
}
