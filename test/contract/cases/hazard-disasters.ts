export default {
  "hazard/list-disasters": { base: {}, changes: { country: "BD", active_only: true, type: "VOLCANO" } },
  "hazard/list-cyclones": { base: {}, changes: { country: "MP", active_only: true } },
};
