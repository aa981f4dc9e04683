import { setTimeout as sleep } from "node:timers/promises";
import { notAnswering } from "./failures.js";
import { knock } from "./knock.js";
import { Pool, POOL_SIZE, type Credentials } from "./pool.js";
import { runIn, type Run } from "./statement.js";

const TICK_MS = 250;
/** A tick that comes this late shows that this process was blocked. */
const BLOCKED_MS = 1500;
/** Work that takes longer than this is looked into. */
const SLOW_MS = 750;
/** A Neo4j that has reacted to nothing for this long counts as down. */
const SILENCE_MS = { usual: 3000, patient: 30_000 };
const KNOCK_INTERVAL_MS = 1000;
/** A knock or a look that has had no reply by now is abandoned. */
const REPLY_LIMIT_MS = 2500;
/** While a write of ours is slow, a transaction whose client has done nothing for this long is ended. */
const IDLE_BLOCKER_MS = 4000;

/** A row of `transactions/list`. */
export interface ListedTransaction {
  id: string;
  tag: string;
  busy: boolean;
}

/** Neo4j answers, but is not working on this attempt: its request or its reply was lost on the way. */
export class ConnectionLost extends Error {}

/** One try at some work, on one connection. Its transactions carry its tag. */
export interface Attempt {
  tag: string;
  writes: boolean;
  /** How long it may go without Neo4j being seen to work on it. */
  graceMs: number;
  giveUp(reason: Error): void;
}

/**
 * A silent connection may carry a long query, lead to a suspended server, or have been dropped by the network, and
 * no timeout tells these apart. So while work is slow, this knocks to see whether Neo4j is there, and looks on
 * another connection at which transactions it is working on.
 */
export class Watchdog {
  patient = false;
  /** Each attempt under way, and when it last showed progress. */
  private readonly attempts = new Map<Attempt, number>();
  /** Milliseconds spent watching. Time in which this process was too busy to hear a reply is left out. */
  private clock = 0;
  private heardAt = 0;
  private finishedAt = 0;
  private knockedAt = -Infinity;
  private timer: NodeJS.Timeout | undefined;
  private observer: Pool | undefined;
  private looking = false;
  private idleBlockers = new Map<string, number>();

  constructor(private readonly credentials: Credentials) {}

  /** While this holds, nothing is worth trying. Knocking goes on, and ends it. */
  get silent(): boolean {
    return this.clock - this.heardAt >= SILENCE_MS[this.patient ? "patient" : "usual"];
  }

  /** Starts to watch an attempt, or notes its progress. */
  watch(attempt: Attempt): void {
    this.attempts.set(attempt, this.clock);
    if (this.timer) return;
    let tickedAt = performance.now();
    this.timer = setInterval(() => {
      const elapsed = performance.now() - tickedAt;
      tickedAt += elapsed;
      if (elapsed < BLOCKED_MS) this.clock += Math.min(elapsed, 2 * TICK_MS);
      this.tick();
    }, TICK_MS);
  }

  release(attempt: Attempt, succeeded: boolean): void {
    this.attempts.delete(attempt);
    if (succeeded) this.heardAt = this.finishedAt = this.clock;
  }

  /** Gives up all that is under way. */
  stop(): void {
    for (const attempt of this.attempts.keys()) attempt.giveUp(notAnswering());
    clearInterval(this.timer);
    this.timer = undefined;
    this.observer?.retire();
  }

  private tick(): void {
    const quietMs = this.clock - this.heardAt;
    if (this.attempts.size === 0 && quietMs < SILENCE_MS.usual) {
      this.heardAt = this.clock;
      return this.stop();
    }
    if (quietMs >= SLOW_MS && this.clock - this.knockedAt >= KNOCK_INTERVAL_MS) void this.knock();
    if (this.silent) for (const attempt of this.attempts.keys()) attempt.giveUp(notAnswering());
    // Attempts that queue for a connection are unknown to Neo4j, and are not lost while the queue moves.
    const isQueueing = this.attempts.size > POOL_SIZE && this.clock - this.finishedAt < SLOW_MS;
    let isSlow = false;
    for (const [attempt, seenAt] of this.attempts) {
      if (isQueueing || quietMs >= SILENCE_MS.usual) this.attempts.set(attempt, this.clock);
      else isSlow ||= this.clock - seenAt >= SLOW_MS;
    }
    if (isSlow && !this.looking) void this.look();
  }

  private async knock(): Promise<void> {
    this.knockedAt = this.clock;
    if (await knock(this.credentials.uri, AbortSignal.timeout(REPLY_LIMIT_MS))) this.heardAt = this.clock;
  }

  private async look(): Promise<void> {
    this.looking = true;
    const began = this.clock;
    const listed = await this.observe<ListedTransaction>("transactions/list").catch((error: unknown) =>
      // A look that was itself lost says nothing. One that was refused shows that nothing is running.
      error instanceof ConnectionLost ? undefined : [],
    );
    if (listed) {
      const byTag = new Map(listed.map((transaction) => [transaction.tag, transaction]));
      for (const [attempt, seenAt] of this.attempts) {
        if (byTag.get(attempt.tag)?.busy) this.attempts.set(attempt, this.clock);
        else if (began - seenAt >= attempt.graceMs) attempt.giveUp(new ConnectionLost());
      }
      await this.endIdleBlockers(listed, byTag);
    }
    this.looking = false;
  }

  /** Neo4j keeps the locks of a client that vanished for as long as its connection seems open, which can be hours. */
  private async endIdleBlockers(
    listed: ListedTransaction[],
    byTag: Map<string, ListedTransaction>,
  ): Promise<void> {
    // Neo4j 5.15 does not always say that a transaction is waiting, or for which other.
    const ours = [...this.attempts.keys()];
    const mayBeHeldUp = ours.some(({ tag, writes }) => writes && byTag.get(tag)?.busy);
    const idle = listed.filter(
      ({ tag, busy }) => mayBeHeldUp && !busy && !ours.some((own) => own.tag === tag),
    );
    this.idleBlockers = new Map(idle.map(({ id }) => [id, this.idleBlockers.get(id) ?? this.clock]));
    const ids = [...this.idleBlockers].flatMap(([id, since]) =>
      this.clock - since >= IDLE_BLOCKER_MS ? [id] : [],
    );
    if (ids.length > 0) await this.observe("transactions/end", { ids }).catch(() => undefined);
  }

  /** Runs a statement on a connection that no work uses. */
  private readonly observe: Run = async <Row>(...call: Parameters<Run>) => {
    if (!this.observer || this.observer.retired) this.observer = new Pool(this.credentials);
    const { observer } = this;
    const late = sleep(REPLY_LIMIT_MS, undefined, { ref: false }).then((): never => {
      throw new ConnectionLost();
    });
    try {
      return await observer.inSession({}, (session) => runIn(session)<Row>(...call), late);
    } catch (error) {
      observer.retire();
      throw error;
    }
  };
}
