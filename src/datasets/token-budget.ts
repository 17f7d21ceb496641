import { DAY_MS, floorTo, isoSecond } from "../base/time.js";
import { messagesOf, type Prompt } from "../providers/llm/chat.js";
import type { Completion } from "../providers/llm/reply.js";
import { dailyTokens, type Tier } from "../providers/llm/servers.js";
import type { Deps } from "../request/domain.js";
import { asFailure, Failure } from "../upstream/failure.js";

// English takes about 4 bytes a token and Chinese about 3, so this errs towards too many.
const BYTES_PER_TOKEN = 2;

/**
 * Runs a model call on its provider's daily budget. The most that it could use is reserved first, so that calls at the
 * same time cannot overspend together, and is then corrected to what the provider counted.
 */
export async function withinBudget(
  { store, settings, clock }: Pick<Deps, "store" | "settings" | "clock">,
  tier: Tier,
  prompt: Prompt,
  complete: () => Promise<Completion>,
): Promise<Completion> {
  if (tier === "local" || settings.sandbox) return complete();
  const dayMs = floorTo(clock.now(), DAY_MS);
  const counter = { key: `tokens:${tier}:${dayMs}`, limit: settings.get(dailyTokens), expiresAtMs: dayMs + DAY_MS };
  const reserved =
    prompt.maxTokens + Math.ceil(Buffer.byteLength(JSON.stringify(messagesOf(prompt))) / BYTES_PER_TOKEN);
  if (await store.counters.spend([counter], reserved)) {
    const until = isoSecond(counter.expiresAtMs);
    throw new Failure("not_attempted", `its daily token budget (${dailyTokens.name}) is spent until ${until}`);
  }
  let used = reserved;
  try {
    const completion = await complete();
    used = completion.totalTokens ?? reserved;
    return completion;
  } catch (error) {
    // After a timeout or a reply that could not be read, the model may have run and been billed.
    const { kind, details } = asFailure(error);
    const wasSent = details.retryAfterMs === undefined;
    if (!wasSent || (kind !== "timeout" && kind !== "unreadable")) used = 0;
    throw error;
  } finally {
    await store.counters.spend([{ ...counter, limit: Number.MAX_SAFE_INTEGER }], used - reserved);
  }
}
