// Follows the change log. Each batch's alerts, their deliveries and the place reached are one commit.

import { Event_Status } from "../../../gen/worldmon/events/v1/event_pb.js";
import { Slice } from "../../base/slices.js";
import { siteIndexOf } from "../../datasets/watchlists/saved.js";
import type { SiteIndex } from "../../datasets/watchlists/site-index.js";
import type { Deps } from "../../request/domain.js";
import { needHistory } from "../../request/history.js";
import { eventSubject, type StoredWatchlist } from "../../store/alerts.js";
import type { LeaseClaim } from "../../store/history.js";
import { type Change, isNews, readChanges } from "./changes.js";
import { type EventState, judgeMatch, judgeRetraction, matchOf, watchesEvents } from "./event-rule.js";
import { derivedId } from "./ids.js";
import { type Finding, saveFindings } from "./raise.js";

export class Matcher {
  /** By watchlist id. All are kept, as each is needed for every batch. */
  #indexes = new Map<string, { sitesHash: string; sites: SiteIndex }>();

  constructor(private readonly deps: Deps) {}

  async run(lease?: LeaseClaim): Promise<void> {
    while (await this.#matchBatch(lease));
  }

  /** False at the end of the log. */
  async #matchBatch(lease: LeaseClaim | undefined): Promise<boolean> {
    const { events, alerts } = needHistory(this.deps.store);
    // A watchlist that is made after this moment starts at or after `through`, so it misses nothing.
    const through = await events.lastSequence();
    const matched = await alerts.matchedSequence();
    if (matched >= through) return false;
    const all = await alerts.allWatchlists();
    const after = Math.max(
      matched,
      all.reduce((least, { afterSequence }) => Math.min(least, afterSequence), through),
    );
    if (after >= through) return false;
    const watching = all.filter(({ watchlist }) => watchesEvents(watchlist));
    const kinds = new Set(watching.flatMap(({ watchlist }) => watchlist.kinds));
    const wantsAll = watching.some(({ watchlist }) => watchlist.kinds.length === 0);
    const { changes, reached } = await readChanges(
      events,
      { after, through },
      // A retraction may be of a kind that is no longer watched.
      ({ kind, backfilled, status }) =>
        !backfilled && (wantsAll || kinds.has(kind) || status === Event_Status.RETRACTED),
    );
    const findings = await this.#judge(watching, changes);
    await alerts.write(async (writer) => {
      if ((await writer.matchedSequence()) !== matched) return;
      await saveFindings(this.deps, writer, findings);
      await writer.setMatchedSequence(reached);
    }, lease);
    return true;
  }

  async #judge(watchlists: readonly StoredWatchlist[], changes: readonly Change[]): Promise<Finding[]> {
    const { events, alerts } = needHistory(this.deps.store);
    const revised = changes.filter(({ event }) => event.revision > 1).map(({ event }) => eventSubject(event.id));
    const states = new Map(
      (await alerts.states(revised)).map((row) => [`${row.watchlistId} ${row.subject}`, row.state]),
    );
    const findings: Finding[] = [];
    const slice = new Slice();
    for (const { stored, sites } of await this.#withSites(watchlists)) {
      const watch = { watchlist: stored.watchlist, sites };
      const { id: watchlistId, createdAt } = stored.watchlist;
      for (const change of changes) {
        if (slice.spent()) await slice.next();
        if (change.sequence <= stored.afterSequence) continue;
        const reached = matchOf(watch, change);
        if (!reached && change.event.status !== Event_Status.RETRACTED) continue;
        const subject = eventSubject(change.event.id);
        const known = states.get(`${watchlistId} ${subject}`);
        const state = known === undefined ? undefined : (JSON.parse(known) as EventState);
        const verdict = reached
          ? await judgeMatch(watch, change, reached, {
              state,
              isNews: () => isNews(events, this.deps.ingestion.kinds, change, Number(createdAt)),
            })
          : judgeRetraction(watch, change, state);
        const next = verdict && JSON.stringify(verdict.state);
        if (!next || next === known) continue;
        states.set(`${watchlistId} ${subject}`, next);
        const id = derivedId("al", watchlistId, subject, verdict.state.alerts);
        findings.push({ watchlistId, subject, state: next, alerts: verdict.alert ? [{ ...verdict.alert, id }] : [] });
      }
    }
    return findings;
  }

  async #withSites(watchlists: readonly StoredWatchlist[]): Promise<{ stored: StoredWatchlist; sites: SiteIndex }[]> {
    const { alerts } = needHistory(this.deps.store);
    const all = [];
    for (const stored of watchlists) {
      const known = this.#indexes.get(stored.watchlist.id);
      all.push({
        stored,
        sites: known?.sitesHash === stored.sitesHash ? known.sites : await siteIndexOf(alerts, stored),
      });
    }
    this.#indexes = new Map(
      all.map(({ stored, sites }) => [stored.watchlist.id, { sitesHash: stored.sitesHash, sites }]),
    );
    return all;
  }
}
