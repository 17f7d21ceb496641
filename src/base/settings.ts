import { z } from "zod";
import { UsageError } from "./errors.js";

/** A setting is declared beside the code that reads it. Checks, redaction and docs all work from the declaration. */
export interface Setting<Value = unknown> {
  readonly name: string;
  /** One sentence: what it sets, or for a credential what it unlocks. */
  readonly about: string;
  /** Reads the text, which is undefined when the setting is absent or empty. */
  readonly schema: z.ZodType<Value>;
  /** The value is removed from every message, log line and recording. */
  readonly secret?: boolean;
  /** Where to get the credential. */
  readonly signupUrl?: string;
  /** Replaces the operator's value in the sandbox, where every provider counts as configured. */
  readonly sandboxValue?: string;
}

export type Credential = Setting<string | undefined>;

export function credential(name: string, about: string, signupUrl: string): Credential {
  const sandboxValue = `sandbox-${name.toLowerCase()}`;
  const schema = z
    .string()
    .regex(/^\P{C}+$/u, "holds a line break or an invisible character")
    .optional();
  return { name, about, signupUrl, secret: true, schema, sandboxValue };
}

/** Comma-separated text. */
export const listSchema: z.ZodType<string[]> = z
  .string()
  .default("")
  .transform((text) => text.split(",").map((item) => item.trim()))
  .transform((items) => items.filter(Boolean));

export const httpUrlSchema = z.url({ protocol: /^https?$/, error: "must be an http or https address" });

export type Environment = Readonly<Record<string, string | undefined>>;

export class Settings {
  readonly #values = new Map<Setting, unknown>();

  constructor(
    private readonly environment: Environment,
    readonly sandbox: boolean,
  ) {}

  /** The value as it was written. */
  text(setting: Setting): string | undefined {
    return (this.sandbox && setting.sandboxValue) || this.environment[setting.name]?.trim() || undefined;
  }

  get<Value>(setting: Setting<Value>): Value {
    if (!this.#values.has(setting)) {
      const parsed = setting.schema.safeParse(this.text(setting));
      if (!parsed.success) throw new UsageError(`${setting.name}: ${parsed.error.issues[0]?.message}`);
      this.#values.set(setting, parsed.data);
    }
    return this.#values.get(setting) as Value;
  }
}
