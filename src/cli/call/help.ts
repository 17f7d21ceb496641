import type { DescField } from "@bufbuild/protobuf";
import { actionOf, commentOf, type Described, domainOf, summaryOf } from "../../api/describe/catalog.js";
import { exampleOf, rulesInWords, typeWordOf } from "../../api/describe/inputs.js";
import { isTime, ruleOf } from "../../api/fields.js";
import { TIME_FORMS } from "../../api/written-times.js";
import { flagOf, KEY_VARIABLE, OUTPUT_FORMATS } from "./flags.js";

const WIDTH = 100;

type Entry = readonly [term: string, about: string];

const OWN_FLAGS: Entry[] = [
  ["--url URL", `Ask this server, with the key in ${KEY_VARIABLE} if it is set. Without it, this process answers.`],
  [
    "--format FORMAT",
    `One of ${OUTPUT_FORMATS.join(", ")}. The first two give one page, and the others every page of a list. Default: table on a terminal, else json.`,
  ],
  ["--list NAME", "The list to export, where a reply has several."],
  ["--sandbox", "Answer with invented sample data, and call no provider."],
  ["--data-dir DIR", "Where the cache and stored data are kept. Default: .worldmon"],
];

export function topHelp(domains: ReadonlyMap<string, readonly [Described, ...Described[]]>): string {
  return [
    "Usage: worldmon call DOMAIN OPERATION [--FIELD VALUE ...] [--url URL] [--format FORMAT]",
    "Add --help after a domain for its operations, and after an operation for its fields.",
    listing([...domains].map(([name, [{ method }]]) => [name, summaryOf(method.parent)])),
    listing(OWN_FLAGS),
  ].join("\n\n");
}

export function domainHelp(group: readonly [Described, ...Described[]]): string {
  return [
    `Usage: worldmon call ${domainOf(group[0])} OPERATION [--FIELD VALUE ...]`,
    wrapped(commentOf(group[0].method.parent), 0),
    listing(group.map((each) => [actionOf(each), summaryOf(each.method)])),
  ].join("\n\n");
}

export function operationHelp(operation: Described): string {
  const { fields } = operation.method.input;
  return [
    `Usage: worldmon call ${domainOf(operation)} ${actionOf(operation)}${fields.length > 0 ? " [--FIELD VALUE ...]" : ""}`,
    wrapped(commentOf(operation.method), 0),
    listing(fields.map(entryOf)),
    fields.some(isTime) && wrapped(`A TIME is ${TIME_FORMS}.`, 0),
    listing(OWN_FLAGS),
    `Example: worldmon ${exampleArguments(operation).map(shellWord).join(" ")}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

export function exampleArguments(operation: Described): string[] {
  const flags = Object.entries(exampleOf(operation.method.input)).flatMap(([name, value]) =>
    [value].flat().flatMap((item) => [flagOf(name), typeof item === "object" ? JSON.stringify(item) : String(item)]),
  );
  return ["call", domainOf(operation), actionOf(operation), ...flags];
}

function shellWord(text: string): string {
  return /^[\w.,:=/+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

function entryOf(field: DescField): Entry {
  const type = typeWordOf(field);
  const value = isTime(field) ? "TIME" : ({ object: "JSON", string: "TEXT", boolean: "" }[type] ?? type.toUpperCase());
  const inner = field.message?.fields.map((each) => `\`${each.name}\`: ${commentOf(each)} ${rulesInWords(each)}`) ?? [];
  const about = [
    ruleOf(field).required && "Required.",
    commentOf(field),
    rulesInWords(field),
    field.fieldKind === "list" && "Repeatable.",
    ...inner,
  ];
  return [`${flagOf(field.name)} ${value}`.trim(), about.filter(Boolean).join(" ")];
}

function listing(entries: readonly Entry[]): string {
  const indent = Math.max(0, ...entries.map(([term]) => term.length)) + 4;
  return entries.map(([term, about]) => `  ${term}`.padEnd(indent) + wrapped(about, indent)).join("\n");
}

function wrapped(text: string, indent: number): string {
  const lines =
    text.replace(/ +/g, " ").match(new RegExp(`\\S(?:.{0,${Math.max(20, WIDTH - indent - 1)}}(?=\\s|$)|\\S*)`, "g")) ??
    [];
  return lines.map((line) => line.trimEnd()).join(`\n${" ".repeat(indent)}`);
}
