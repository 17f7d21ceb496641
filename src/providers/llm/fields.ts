/** A request's fields other than the model and the messages. Support for each varies by server and model. */
export type Fields = Readonly<Record<string, unknown>>;

const LIMITS = ["max_tokens", "max_completion_tokens"];

const without = (fields: Fields, names: readonly string[]): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([name]) => !names.includes(name)));

/**
 * What to send after a refusal with this text, or undefined when nothing is left to try. The fields that it names go
 * first; when it names none, the least usual do. The limit on tokens may be renamed, but is always sent.
 */
export function fieldsAfter(refusal: string, fields: Fields): Fields | undefined {
  const words = new Set(refusal.toLowerCase().match(/\w+/g));
  const { max_tokens: limit, ...others } = fields;
  const renamed = limit === undefined ? undefined : { ...others, max_completion_tokens: limit };
  // Models that need the newer field are reasoning models, which by default can spend the whole limit on reasoning.
  if (renamed && words.has("max_completion_tokens")) return { reasoning_effort: "low", ...renamed };
  const optional = Object.keys(without(fields, LIMITS));
  const named = optional.filter((name) => words.has(name));
  const unusual = optional.filter((name) => name !== "temperature");
  const dropped = [named, unusual, optional].find((names) => names.length > 0);
  return dropped ? without(fields, dropped) : renamed;
}
