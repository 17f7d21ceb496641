import { create } from "@bufbuild/protobuf";
import { type FleetVessel, type StrikeGroup, StrikeGroupSchema } from "../../../gen/worldmon/military/v1/fleet_pb.js";

/** What an article has said of one group so far. It is identified by its flagship's name, or by the numbered heading of a roster. */
export interface GroupDraft {
  kind: string;
  region: string;
  namesake?: string;
  heading?: string;
  /** A sentence begins with it. One that is only mentioned in passing may be anywhere. */
  isSubject?: boolean;
  members: Set<string>;
  airWing?: string;
  destroyerSquadron?: string;
}

/** "Ford" names the Gerald R. Ford too. */
export function isShortFor(short: string, whole: string): boolean {
  return whole === short || whole.endsWith(` ${short}`);
}

/** Joins each roster to the group that is named for its flagship, and marks the vessels with their group. */
export function resolveGroups(drafts: readonly GroupDraft[], vessels: readonly FleetVessel[]): StrikeGroup[] {
  const joined = new Set<GroupDraft>();
  const named = new Map<GroupDraft, GroupDraft>();
  for (const draft of drafts) {
    const { namesake } = draft;
    const flagship = namesake && vessels.find((vessel) => canLead(vessel) && isShortFor(namesake, vessel.name));
    if (!flagship) continue;
    const roster = drafts.find(({ heading, members }) => heading && members.has(flagship.hullNumber));
    if (roster) joined.add(roster);
    const members = new Set([flagship.hullNumber, ...draft.members, ...(roster?.members ?? [])]);
    named.set(draft, { ...roster, ...draft, region: flagship.region, members });
  }
  return drafts
    .filter((draft) => !joined.has(draft))
    .flatMap((draft) => {
      const { kind, namesake, heading, region, members, isSubject, airWing, destroyerSquadron } =
        named.get(draft) ?? draft;
      const name = namesake ? `${namesake} ${kind}` : heading;
      const ships = vessels.filter(({ hullNumber, strikeGroup }) => members.has(hullNumber) && !strikeGroup);
      for (const ship of ships) ship.strikeGroup = name ?? "";
      const hullNumbers = ships.map(({ hullNumber }) => hullNumber);
      if (ships.length === 0 && !isSubject) return [];
      return [create(StrikeGroupSchema, { name, region, hullNumbers, airWing, destroyerSquadron })];
    });
}

function canLead({ vesselType }: FleetVessel): boolean {
  return vesselType === "carrier" || vesselType === "amphibious";
}
