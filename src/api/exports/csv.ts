export { csvCell, csvLine } from "../../base/spreadsheet.js";
