import { create } from "@bufbuild/protobuf";
import { type FleetVessel, FleetVesselSchema } from "../../../gen/worldmon/military/v1/fleet_pb.js";
import { quoted } from "../../base/errors.js";
import { type GroupDraft, isShortFor } from "./groups.js";
import { regionBegunBy } from "./headings.js";
import type { Line } from "./lines.js";
import {
  bareShipNamesIn,
  type GroupMention,
  groupsIn,
  listsMembers,
  type ShipMention,
  sentencesOf,
  shipsIn,
} from "./prose.js";

const HULL_CODES: Readonly<Record<string, string>> = {
  carrier: "CVN",
  amphibious: "LHA LHD LPD LSD",
  cruiser: "CG",
  destroyer: "DDG",
  frigate: "FFG",
  littoral: "LCS",
  command: "LCC",
  submarine: "SSN SSGN SSBN",
  mine_countermeasures: "MCM",
  patrol: "PC",
  cutter: "WMSL WMEC WPC WPB WAGB",
  auxiliary: "ESB AS",
};

/** Several times what the navy has. It bounds the work of matching groups to ships. */
const MAX_GROUPS = 60;

/** Reads an article from top to bottom, keeping track of the region and roster that each line stands under. */
export class Sections {
  readonly regions = new Set<string>();
  readonly vessels = new Map<string, FleetVessel>();
  readonly groups: GroupDraft[] = [];
  readonly #warnings = new Set<string>();
  /** Ships whose region rests on a roster or a stated status, and not on a passing mention. */
  readonly #placed = new Set<string>();
  readonly #elsewhere = new Map<string, string>();
  readonly #bareNames = new Set<string>();
  #region = "";
  #heading = "";
  #roster: GroupDraft | undefined;

  read(line: Line): void {
    const { text } = line;
    const region = regionBegunBy(line);
    // The news before the first region names ships that may be anywhere.
    if (!region && this.regions.size === 0) return;
    if (region !== undefined) {
      if (region) this.regions.add(region);
      this.#region = region;
      this.#heading = text;
      this.#roster = undefined;
      return;
    }
    const [heading, kind] = /^((?:Carrier|Expeditionary) Strike Group) \d{1,2}$/.exec(text) ?? [];
    if (kind) this.#roster = this.#addGroup({ kind, heading });
    const [unit, isAirWing] = /^(?:(Carrier Air Wing)|Destroyer Squadron) \d{1,2}\b/.exec(text) ?? [];
    if (unit && this.#roster) this.#roster[isAirWing ? "airWing" : "destroyerSquadron"] ??= unit;
    this.#readProse(text);
  }

  warnings(): string[] {
    const lastWord = (name: string): string => name.slice(name.lastIndexOf(" ") + 1).replace(/(?:[’']s)?\.?$/, "");
    const known = new Set([...this.vessels.values()].map(({ name }) => lastWord(name)));
    return [
      ...this.#warnings,
      ...[...this.#elsewhere]
        .filter(([hullNumber]) => !this.vessels.has(hullNumber))
        .map(
          ([hullNumber, name]) => `${name} (${hullNumber}) is left out, as it is said to have gone or to be coming.`,
        ),
      ...[...this.#bareNames]
        .filter((name) => !known.has(lastWord(name)))
        .map((name) => `${quoted(name)} is left out, as it has no hull number that could be read.`),
    ];
  }

  #readProse(paragraph: string): void {
    let spokenOf: GroupDraft | undefined;
    for (const sentence of sentencesOf(paragraph)) {
      spokenOf = groupsIn(sentence).map((mention) => this.#noteGroup(mention))[0] ?? spokenOf;
      const listing = listsMembers(sentence) ? spokenOf : undefined;
      for (const ship of shipsIn(sentence)) this.#noteShip(ship, ship.isRosterEntry ? this.#roster : listing);
      for (const name of bareShipNamesIn(sentence)) this.#bareNames.add(name);
    }
  }

  #noteGroup({ namesake, kind, isSubject }: GroupMention): GroupDraft | undefined {
    const isSame = ({ namesake: other, kind: otherKind }: GroupDraft): boolean =>
      other !== undefined && otherKind === kind && (isShortFor(namesake, other) || isShortFor(other, namesake));
    const group = this.groups.find(isSame) ?? this.#addGroup({ kind, namesake });
    if (group && namesake.length > (group.namesake?.length ?? 0)) group.namesake = namesake;
    if (group && isSubject && !group.isSubject && this.#region)
      Object.assign(group, { isSubject, region: this.#region });
    return group;
  }

  #addGroup(names: Pick<GroupDraft, "kind" | "namesake" | "heading">): GroupDraft | undefined {
    if (this.groups.length < MAX_GROUPS) {
      this.groups.push({ ...names, region: this.#region, members: new Set() });
      return this.groups.at(-1);
    }
    this.#warnings.add(`Only the first ${MAX_GROUPS} groups were read.`);
    return undefined;
  }

  #noteShip(ship: ShipMention, group: GroupDraft | undefined): void {
    const { name, hullCode, hullNumber, status, homePort } = ship;
    if (ship.isElsewhere) {
      this.#elsewhere.set(hullNumber, name);
      return;
    }
    const region = this.#region;
    const vessel =
      this.vessels.get(hullNumber) ??
      create(FleetVesselSchema, { name, hullNumber, region, vesselType: typeOf(hullCode) });
    this.vessels.set(hullNumber, vessel);
    if (!vessel.vesselType) this.#warnings.add(`The hull code of ${name} (${hullNumber}) is not known.`);
    const isPlacedHere = region !== "" && (status !== "" || group !== undefined);
    vessel.region ||= region;
    if (!region)
      this.#warnings.add(`The heading ${quoted(this.#heading)} is not understood, so it gives its ships no region.`);
    if (vessel.region !== region) {
      if (!region) return;
      this.#warnings.add(`${name} (${hullNumber}) is named under both ${quoted(vessel.region)} and ${quoted(region)}.`);
      if (!isPlacedHere || this.#placed.has(hullNumber)) return;
      vessel.region = region;
    }
    if (isPlacedHere) this.#placed.add(hullNumber);
    group?.members.add(hullNumber);
    vessel.status ||= status;
    vessel.homePort ||= homePort;
  }
}

function typeOf(hullCode: string): string {
  if (hullCode.startsWith("T-")) return "auxiliary";
  return Object.keys(HULL_CODES).find((type) => HULL_CODES[type]?.split(" ").includes(hullCode)) ?? "";
}
