import type { History } from "./history.js";

/** The same history, but every call first waits for `ready`, and fails if that does. */
export function heldUntil(history: History, ready: Promise<void>): History {
  const hold = <Methods extends object>(methods: Methods): Methods =>
    new Proxy(methods, {
      get(target, name) {
        const member: unknown = Reflect.get(target, name);
        if (typeof member !== "function") return member;
        return (...args: unknown[]) => ready.then(() => member.apply(target, args));
      },
    });
  const { events, series, alerts, outbox } = history;
  return hold({ ...history, events: hold(events), series: hold(series), alerts: hold(alerts), outbox: hold(outbox) });
}
