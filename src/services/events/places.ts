import type { MessageInitShape } from "@bufbuild/protobuf";
import { Place_Type, type PlaceSchema } from "../../../gen/worldmon/events/v1/events_pb.js";
import { round } from "../../base/numbers.js";
import { boundsOfPlace } from "../../datasets/places/bounds.js";
import type { Place, PlaceType } from "../../datasets/places/place.js";

const DECIMALS = 3;

export function placeRecord(place: Place): MessageInitShape<typeof PlaceSchema> {
  const { id, name, country, province, population, location, radiusKm } = place;
  const type = Place_Type[place.type.toUpperCase() as Uppercase<PlaceType>];
  const box = boundsOfPlace(place);
  const bounds = box && {
    swLat: round(box.south, DECIMALS),
    swLon: round(box.west, DECIMALS),
    neLat: round(box.north, DECIMALS),
    neLon: round(box.east, DECIMALS),
  };
  return { id, name, type, country, province, population, location, radiusKm, bounds };
}
