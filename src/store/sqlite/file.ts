import { rmSync, statSync } from "node:fs";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Clock } from "../../base/clock.js";
import { messageOf, UsageError } from "../../base/errors.js";
import { SECOND_MS } from "../../base/time.js";
import { StoreError, type StoreProblem } from "../error.js";
import { Connection, type Query, type Schema } from "./connection.js";

const LOCK_WAIT_MS = SECOND_MS;
const LOCK_POLL_MS = 10;
/** A small write can succeed on a disk that has just refused a large one, so a failure counts for this long. */
const UNREADY_MS = 30 * SECOND_MS;

const PROBLEMS: [StoreProblem, RegExp][] = [
  ["locked", /is locked/],
  ["damaged", /not a database|malformed|no such table/],
  ["full", /disk is full|ENOSPC|EDQUOT|EFBIG/],
];

/** One SQLite file. It waits for locks off the event loop, and fails only with a StoreError that names it. */
export class SqliteFile {
  #connection: Connection;
  #inode: number | undefined;
  #isClosed = false;
  #lockedAt = Number.NEGATIVE_INFINITY;
  #damage: StoreError | undefined;
  #failure: { error: StoreError; atMs: number } | undefined;

  /** Without a path, the database is in memory. */
  constructor(
    readonly path: string | undefined,
    private readonly schema: Schema,
    private readonly clock: Clock,
  ) {
    try {
      this.#connection = this.#open();
    } catch (error) {
      throw error instanceof UsageError ? error : this.toStoreError(error);
    }
  }

  /** For migrations between files. Unlike the other methods, it blocks while it waits for a lock. */
  atStart<Result>(work: (connection: Connection) => Result): Result {
    try {
      return this.#attempt(() => this.#connection.blocking(() => work(this.#connection)));
    } catch (error) {
      throw this.toStoreError(error);
    }
  }

  read<Result>(work: (query: Query) => Result): Promise<Result> {
    return this.#run(() => work(this.#connection.query));
  }

  /** One transaction. `work` can run more than once. */
  async write<Result>(work: (query: Query) => Result): Promise<Result> {
    this.refuseIfDamaged();
    return this.#run(() => this.#connection.transaction(work));
  }

  refuseIfDamaged(): void {
    if (this.#damage) throw this.#damage;
  }

  /** Ends a transaction that a caller began and did not commit. */
  rollBack(): void {
    if (!this.#isClosed) this.#connection.rollBack();
  }

  /** True from a failure until `check` finds that it is over. */
  get hasFailed(): boolean {
    return this.#failure !== undefined;
  }

  /** Rejects unless the file can be written. */
  async check(): Promise<void> {
    const failure = this.#failure;
    if (failure && Math.abs(this.clock.now() - failure.atMs) < UNREADY_MS) throw this.#damage ?? failure.error;
    // Taking the lock touches no disk. After a failure, only a real write shows that it is over.
    await this.write((query) => failure && query(`PRAGMA user_version = ${this.schema.migrations.length}`));
    if (this.#failure === failure) this.#failure = undefined;
  }

  /** Also remembers the failure, for `check`. */
  toStoreError(cause: unknown, name = basename(this.path ?? "The store in memory")): StoreError {
    const problem = problemOf(cause);
    const state = problem === "failed" ? "cannot be used" : `is ${problem}`;
    const advice = problem === "damaged" ? ` ${this.schema.ifDamaged}` : "";
    // Callers see this message, and a system error's own would show them the server's paths.
    const detail = messageOf(cause).replace(/, \w+ '.*/s, "");
    const error = new StoreError(problem, `${name} ${state} (${detail}). Nothing was changed.${advice}`);
    if (problem === "damaged" && !this.schema.isDisposable) this.#damage = error;
    if (problem !== "locked") this.#failure = { error, atMs: this.clock.now() };
    return error;
  }

  close(): void {
    this.#isClosed = true;
    this.#connection.close();
  }

  async #run<Result>(work: () => Result): Promise<Result> {
    // Once one caller has waited in vain, those queued behind it do not each wait again.
    const { lockWaitMs = LOCK_WAIT_MS } = this.schema;
    const deadline = performance.now() - this.#lockedAt < LOCK_WAIT_MS ? 0 : performance.now() + lockWaitMs;
    for (;;) {
      try {
        return this.#attempt(work);
      } catch (error) {
        if (problemOf(error) !== "locked") throw this.toStoreError(error);
        if (performance.now() >= deadline) {
          if (deadline > 0) this.#lockedAt = performance.now();
          throw this.toStoreError(error);
        }
      }
      await sleep(Math.random() * LOCK_POLL_MS);
    }
  }

  #attempt<Result>(work: () => Result): Result {
    if (this.#isClosed) throw new Error("it is closed");
    if (this.#currentInode() !== this.#inode) {
      if (!this.schema.isDisposable) throw new Error("it was deleted or replaced; restart the server");
      this.#reopen(this.#currentInode() === undefined);
    }
    try {
      return work();
    } catch (error) {
      if (!this.schema.isDisposable || problemOf(error) !== "damaged") throw error;
      this.#reopen(true);
      return work();
    }
  }

  #reopen(startEmpty: boolean): void {
    if (startEmpty) this.#delete();
    const previous = this.#connection;
    this.#connection = this.#open();
    previous.close();
  }

  #open(): Connection {
    let connection: Connection;
    try {
      connection = new Connection(this.path, this.schema);
    } catch (error) {
      if (!this.schema.isDisposable || problemOf(error) !== "damaged") throw error;
      this.#delete();
      connection = new Connection(this.path, this.schema);
    }
    this.#inode = this.#currentInode();
    return connection;
  }

  #delete(): void {
    if (this.path) for (const suffix of ["-wal", "-shm", ""]) rmSync(this.path + suffix, { force: true });
  }

  #currentInode(): number | undefined {
    return this.path ? statSync(this.path, { throwIfNoEntry: false })?.ino : undefined;
  }
}

function problemOf(error: unknown): StoreProblem {
  return PROBLEMS.find(([, pattern]) => pattern.test(messageOf(error)))?.[0] ?? "failed";
}
