/** A copy of a frozen record with one more field. It remembers the original, so that the original's JSON is reused. */
export interface Extension {
  readonly original: object;
  readonly field: string;
}

const EXTENSION = Symbol("extension");

/** The field must be optional and unset in the original, which must have others that are set. */
export function withField<Value extends object, Field extends keyof Value & string>(
  original: Value,
  field: Field,
  value: Value[Field],
): Value {
  const copy: Value & { [EXTENSION]?: Extension } = { ...original };
  copy[field] = value as (typeof copy)[Field];
  copy[EXTENSION] = { original, field };
  return copy;
}

export function extensionOf(record: object): Extension | undefined {
  return (record as { [EXTENSION]?: Extension })[EXTENSION];
}
