import type { FundingShare } from "../../../gen/worldmon/giving/v1/giving_pb.js";
import { GivingServiceRoutes } from "../../../gen/worldmon/giving/v1/giving_routes.js";
import { roundedChange } from "../../base/numbers.js";
import { yearOf } from "../../base/time.js";
import { FTS_FIRST_YEAR, ftsRanking, ftsTotals, ochaFts } from "../../providers/ocha-fts/index.js";
import { countriesOf, inCountries } from "../../reference/country-filter.js";
import { defineDomain } from "../../request/domain.js";

const LABEL = "Reported humanitarian funding, mostly from governments; not personal charity";

export const giving = defineDomain(GivingServiceRoutes, {
  providers: { getGivingSummary: [ochaFts] },
  create: () => ({
    async getGivingSummary(request, context) {
      const thisYear = yearOf(context.nowMs);
      const year = request.year || thisYear - 1;
      if (year < FTS_FIRST_YEAR || year > thisYear) {
        context.note(ochaFts, `It has no figures for ${year}: they are read from ${FTS_FIRST_YEAR} to ${thisYear}`);
        return {};
      }
      const top = async (of: "donors" | "recipients" | "sectors"): Promise<FundingShare[]> =>
        (await context.read(ftsRanking, { year, of })).value ?? [];
      const [totals, before, donors, allRecipients, sectors] = await Promise.all([
        context.need(ftsTotals, year),
        year > FTS_FIRST_YEAR ? context.read(ftsTotals, year - 1) : undefined,
        top("donors"),
        top("recipients"),
        top("sectors"),
      ]);
      const recipients = allRecipients.filter(({ country }) => inCountries(request, country));
      const unlisted = countriesOf(request).filter((code) => !recipients.some(({ country }) => country === code));
      if (unlisted.length > 0) context.note(ochaFts, `Not among the recipients read: ${unlisted.join(", ")}`);
      const yearToDate = year === thisYear;
      const previousFundingUsd = before?.value?.fundingUsd;
      const changePercent =
        yearToDate || previousFundingUsd === undefined
          ? undefined
          : roundedChange(Number(previousFundingUsd), Number(totals.fundingUsd), 2);
      const { limit } = request;
      context.note(ochaFts, LABEL);
      return {
        summary: {
          year,
          label: LABEL,
          yearToDate,
          ...totals,
          previousFundingUsd,
          changePercent,
          topDonors: donors.slice(0, limit),
          topRecipients: recipients.slice(0, limit),
          topSectors: sectors.slice(0, limit),
          topDonorsTruncated: donors.length > limit,
          topRecipientsTruncated: recipients.length > limit,
          topSectorsTruncated: sectors.length > limit,
        },
        truncated: [donors, recipients, sectors].some(({ length }) => length > limit),
      };
    },
  }),
});
