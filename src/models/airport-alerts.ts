import { create, type MessageInitShape } from "@bufbuild/protobuf";
import {
  type AirportAlert,
  AirportAlertSchema,
  AirportAlert_Kind as Kind,
} from "../../gen/worldmon/aviation/v1/aviation_pb.js";
import type { Airport } from "../reference/airports.js";
import type { Provider } from "../upstream/provider.js";

export type AlertFacts = Omit<MessageInitShape<typeof AirportAlertSchema>, "$typeName"> & { kind: Kind };

export function alertAt(provider: Provider, code: string, airport: Partial<Airport>, facts: AlertFacts): AirportAlert {
  return create(AirportAlertSchema, {
    id: `${provider.id}-${code}-${Kind[facts.kind].toLowerCase().replace("_", "-")}`,
    airportCode: code,
    icao: airport.icao,
    name: airport.name,
    country: airport.country,
    location: airport.location,
    ...facts,
  });
}
