import { defineProvider } from "../../upstream/provider.js";

export const travelAdvisories = defineProvider({
  id: "travel-advisories",
  name: "US and UK travel advisories",
  url: "https://travel.state.gov",
  attribution:
    "US Department of State; UK Foreign, Commonwealth & Development Office, under the Open Government Licence v3.0",
  licence: "Public domain (US); Open Government Licence v3.0 (UK)",
  commercialUse: "allowed",
});
