import { DisplacementServiceRoutes } from "../../../gen/worldmon/displacement/v1/displacement_routes.js";
import { yearOf } from "../../base/time.js";
import { boxOf } from "../../geo/box.js";
import { inBoxOrCountry } from "../../geo/country-box.js";
import { geonames } from "../../providers/geonames/index.js";
import { UNHCR_FIRST_YEAR, unhcr, unhcrDisplacement } from "../../providers/unhcr/index.js";
import { worldBank } from "../../providers/world-bank/index.js";
import { inCountries } from "../../reference/country-filter.js";
import { defineDomain } from "../../request/domain.js";
import { countryPopulations, exposureAt } from "./population.js";

export const displacement = defineDomain(DisplacementServiceRoutes, {
  providers: { getDisplacementSummary: [unhcr], getPopulationExposure: [geonames, worldBank] },
  create: ({ settings }) => ({
    async getDisplacementSummary(request, context) {
      const { year, countryLimit, flowLimit } = request;
      if (year !== 0 && (year < UNHCR_FIRST_YEAR || year > yearOf(context.nowMs))) {
        context.note(unhcr, `It has no figures for ${year}: they run from ${UNHCR_FIRST_YEAR} to the last full year`);
        return {};
      }
      const summary = await context.need(unhcrDisplacement, year || null);
      if (!summary) return {};
      const box = boxOf(request);
      const countries = summary.countries.filter(
        ({ location, code }) => inCountries(request, code) && inBoxOrCountry(box, location, code),
      );
      const flows = summary.topFlows.filter(
        (flow) =>
          inCountries(request, [flow.originCode, flow.asylumCode]) &&
          (inBoxOrCountry(box, flow.originLocation, flow.originCode) ||
            inBoxOrCountry(box, flow.asylumLocation, flow.asylumCode)),
      );
      const countriesTruncated = countryLimit > 0 && countries.length > countryLimit;
      const topFlowsTruncated = flows.length > flowLimit;
      return {
        summary: {
          ...summary,
          countries: countries.slice(0, countryLimit || undefined),
          topFlows: flows.slice(0, flowLimit),
          countriesTruncated,
          topFlowsTruncated,
        },
        truncated: countriesTruncated || topFlowsTruncated,
      };
    },

    getPopulationExposure: (request, context) =>
      request.mode === "exposure"
        ? exposureAt(request, context, settings)
        : countryPopulations(request, context, settings),
  }),
});
