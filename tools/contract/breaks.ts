// What buf cannot see: changes to our own options that would refuse, or answer differently, a request that works today.
import { type DescField, type DescFile, type DescMessage, type DescMethod, fromJson } from "@bufbuild/protobuf";
import { Format, type Rule, RuleSchema } from "../../gen/worldmon/core/v1/options_pb.js";
import { DEFAULT_MAX_ITEMS, DEFAULT_MAX_LENGTH } from "../../src/api/rules.js";
import { type Files, optionOf } from "../plugin/options.js";
import { routeOf } from "../plugin/route.js";

/** One line for each break between two versions of the proto files. */
export function breaksBetween(before: Files, after: Files): string[] {
  const current = new Map(after.allFiles.flatMap(methodsOf).map((method) => [nameOf(method), method]));
  const ruleIn = (files: Files, field: DescField): Rule =>
    fromJson(RuleSchema, optionOf(files, field, "rule"), { ignoreUnknownFields: true });

  function requestBreaks(old: DescMessage, now: DescMessage, above: DescMessage[]): string[] {
    if (above.includes(now)) return [];
    return now.fields.flatMap((field) => {
      const was = old.fields.find(({ number }) => number === field.number);
      const rule = ruleIn(after, field);
      const own = was ? ruleBreaks(ruleIn(before, was), rule) : rule.required ? ["is new, and required"] : [];
      const inner = was?.message && field.message ? requestBreaks(was.message, field.message, [...above, now]) : [];
      return [...own.map((text) => `${now.typeName}.${field.name} ${text}.`), ...inner];
    });
  }

  const breaks = before.allFiles.flatMap(methodsOf).flatMap((old) => {
    const was = routeOf(before, old);
    const now = current.get(nameOf(old));
    if (!now) return [`${was.verb} ${was.path} is no longer served.`];
    const route = routeOf(after, now);
    const changed = (["verb", "scope", "errorsInBody"] as const).filter((part) => was[part] !== route[part]);
    return [
      ...changed.map((part) => `${was.path} changed its ${part} from ${was[part]} to ${route[part]}.`),
      ...requestBreaks(old.input, now.input, []),
    ];
  });
  return [...new Set(breaks)];
}

function methodsOf({ proto, services }: DescFile): DescMethod[] {
  return proto.package.startsWith("worldmon.") ? services.flatMap(({ methods }) => methods) : [];
}

// The path comes from the package and the method, so a method with this name has the same route.
const nameOf = ({ parent, name }: DescMethod): string => `${parent.typeName}.${name}`;

function ruleBreaks(was: Rule, now: Rule): string[] {
  const [minWas, minNow] = [was.min ?? -Infinity, now.min ?? -Infinity];
  const [maxWas, maxNow] = [was.max ?? Infinity, now.max ?? Infinity];
  const [itemsWas, itemsNow] = [was.maxItems || DEFAULT_MAX_ITEMS, now.maxItems || DEFAULT_MAX_ITEMS];
  const [lengthWas, lengthNow] = [was.maxLength || DEFAULT_MAX_LENGTH, now.maxLength || DEFAULT_MAX_LENGTH];
  const lostChoices = was.oneOf.filter((choice) => !now.oneOf.includes(choice));
  return [
    now.required && !was.required && "became required",
    minNow > minWas && `raised its min from ${minWas} to ${minNow}`,
    maxNow < maxWas && `lowered its max from ${maxWas} to ${maxNow}`,
    was.clamp && !now.clamp && now.max !== undefined && "refuses the values that it clamped",
    itemsNow < itemsWas && `lowered its max_items from ${itemsWas} to ${itemsNow}`,
    lengthNow < lengthWas && `lowered its max_length from ${lengthWas} to ${lengthNow}`,
    now.default !== was.default && !was.required && `changed its default from "${was.default}" to "${now.default}"`,
    // Whether one pattern takes all that another does is not worked out, so any change counts.
    now.pattern !== "" && now.pattern !== was.pattern && `changed its pattern to ${now.pattern}`,
    now.oneOf.length > 0 && was.oneOf.length === 0 && "was limited to fixed choices",
    now.oneOf.length > 0 && lostChoices.length > 0 && `no longer takes ${lostChoices.join(", ")}`,
    now.format !== was.format && `changed its format from ${Format[was.format]} to ${Format[now.format]}`,
    was.lenientItems && !now.lenientItems && "fails whole when one item is bad",
  ].filter((text) => text !== false);
}
