import { DAY_MS, floorTo, isoSecond } from "../base/time.js";
import type { Loaded } from "../feeds/feed.js";
import { messagesOf, type Prompt } from "../providers/llm/chat.js";
import type { Completion } from "../providers/llm/reply.js";
import { dailyTokens, type Tier } from "../providers/llm/servers.js";
import type { Deps } from "../request/domain.js";
import { correctShare, spendShare } from "../store/shares.js";
import { asFailure, Failure, shareSpent } from "../upstream/failure.js";

// English takes about 4 bytes a token and Chinese about 3, so this errs towards too many.
const BYTES_PER_TOKEN = 2;

/**
 * Runs a model call on its provider's daily budget. The most that it could use is reserved first, so that calls at the
 * same time cannot overspend together, and is then corrected to what the provider counted.
 */
export async function withinBudget(
  { store, settings, clock }: Pick<Deps, "store" | "settings" | "clock">,
  account: string | undefined,
  tier: Tier,
  prompt: Prompt,
  complete: () => Promise<Loaded<Completion>>,
): Promise<Loaded<Completion>> {
  if (tier === "local" || settings.sandbox) return complete();
  const dayMs = floorTo(clock.now(), DAY_MS);
  const counter = { key: `tokens:${tier}:${dayMs}`, limit: settings.get(dailyTokens), expiresAtMs: dayMs + DAY_MS };
  const reserved =
    prompt.maxTokens + Math.ceil(Buffer.byteLength(JSON.stringify(messagesOf(prompt))) / BYTES_PER_TOKEN);
  const refusal = await spendShare(store.counters, [counter], account, reserved);
  if (refusal?.isShare)
    throw shareSpent(`its daily token budget (${dailyTokens.name})`, counter.expiresAtMs - clock.now());
  if (refusal) {
    const until = isoSecond(counter.expiresAtMs);
    const message = `its daily token budget (${dailyTokens.name}) is spent until ${until}`;
    throw new Failure("not_attempted", message, { retryAfterMs: 0 });
  }
  let used = reserved;
  try {
    const loaded = await complete();
    used = loaded.value.totalTokens ?? reserved;
    return loaded;
  } catch (error) {
    // After a timeout or a reply that could not be read, the model may have run and been billed.
    const { kind, details } = asFailure(error);
    const mayBeBilled = !details.retryAfterMs && (kind === "timeout" || kind === "unreadable");
    used = details.tokens ?? (mayBeBilled ? reserved : 0);
    throw error;
  } finally {
    // If the store fails now, the reservation stands, and the answer that was paid for is still served.
    await correctShare(store.counters, counter, account, used - reserved).catch(() => undefined);
  }
}
