import type { InternetOutage } from "../../gen/worldmon/infrastructure/v1/infrastructure_pb.js";
import { newestFirst, type Position } from "../base/order.js";

export function outagePosition({ detectedAt, id }: InternetOutage): Position {
  return newestFirst(detectedAt, id);
}
