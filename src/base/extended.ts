/** A copy of a frozen record with one more number. It remembers the original, so that the original's JSON is reused. */
export interface Extension {
  readonly original: object;
  readonly field: string;
}

const EXTENSION = Symbol("extension");

/** The field must be optional and absent from the original, which must have others that are set. */
export function withNumber<Value extends object>(original: Value, field: keyof Value & string, value: number): Value {
  // On Node 20, adding a field after a spread makes a new hidden class each time.
  return { [EXTENSION]: { original, field }, [field]: value, ...original };
}

export function extensionOf(record: object): Extension | undefined {
  return (record as { [EXTENSION]?: Extension })[EXTENSION];
}
