export { digitraffic as sample } from "../../sandbox/vessels.js";
