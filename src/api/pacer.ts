import { setImmediate as nextTurn } from "node:timers/promises";
import type { GraphQLFieldResolver } from "graphql";
import { HorotoneError } from "../core/errors.js";

/** How long requests may compute before the process looks for new ones. */
const TURN_MS = 10;

export function tooSlow(limitSeconds: number): HorotoneError {
  return new HorotoneError("QUERY_TOO_COSTLY", `The query took more than ${limitSeconds} s.`);
}

/** Resolves once every promise that can settle without input has, which includes writing out a job's result. */
function promisesSettled(): Promise<void> {
  return new Promise((resolve) => process.nextTick(resolve));
}

/** The requests that wait for a turn, in order. There is one rota because the process has one thread. */
const rota: Pacer[] = [];

async function serveRota(): Promise<void> {
  for (let turnEndsAt = 0; rota.length > 0; rota.shift()) {
    if (performance.now() >= turnEndsAt) {
      await nextTurn();
      turnEndsAt = performance.now() + TURN_MS;
    }
    await rota[0].takeTurn(turnEndsAt);
  }
}

/**
 * Spreads one request's work over turns of the event loop. What does not fit its first turn joins the rota, so many
 * heavy requests delay a new one no more than one does.
 */
export class Pacer {
  private readonly began = performance.now();
  private turnEndsAt = this.began + TURN_MS;
  /** Whether it is working through its jobs, or is on the rota to do so. */
  private isBusy = false;
  private readonly jobs: (() => void)[] = [];
  private started = 0;
  private readonly waiters: (() => void)[] = [];
  private overdue: HorotoneError | undefined;

  constructor(private readonly limitSeconds: number) {}

  /** Runs `work` at once or, if this turn is used up, in a later one. Past the time limit it gives up. */
  run<Result>(work: () => Result): Result | Promise<Result> {
    return performance.now() < this.turnEndsAt ? work() : this.enqueue(work);
  }

  /** `run` for work that goes on in promises. The clock cannot show it yet, so the next such work waits for them. */
  runAlone<Result>(work: () => Result): Result | Promise<Result> {
    if (this.isBusy || performance.now() >= this.turnEndsAt) return this.enqueue(work);
    void this.finishTurn();
    return work();
  }

  /** Resolves when no job is left, so that reads which different turns asked for can share one round trip. */
  caughtUp(): Promise<void> {
    if (!this.isBusy) void this.finishTurn();
    return new Promise((resolve) => this.waiters.push(resolve));
  }

  takeTurn(endsAt: number): Promise<void> {
    this.turnEndsAt = endsAt;
    this.jobs[this.started++]();
    return this.finishTurn();
  }

  private async finishTurn(): Promise<void> {
    this.isBusy = true;
    await promisesSettled();
    while (this.started < this.jobs.length && performance.now() < this.turnEndsAt) {
      this.jobs[this.started++]();
      await promisesSettled();
    }
    this.isBusy = false;
    if (this.started < this.jobs.length) this.joinRota();
    else for (const resolve of this.waiters.splice(0)) resolve();
  }

  private enqueue<Result>(work: () => Result): Promise<Result> {
    const turn = new Promise<void>((resolve) => this.jobs.push(resolve));
    if (!this.isBusy) this.joinRota();
    return turn.then(() => {
      if (performance.now() - this.began <= this.limitSeconds * 1000) return work();
      throw (this.overdue ??= tooSlow(this.limitSeconds));
    });
  }

  private joinRota(): void {
    this.isBusy = true;
    if (rota.push(this) === 1) void serveRota();
  }
}

/** The same resolver, run in its request's turns. type-graphql calls a method that has arguments from a promise. */
export function paced<Root, Context extends { pacer: Pacer }, Args>(
  resolve: GraphQLFieldResolver<Root, Context, Args>,
  hasArguments: boolean,
): GraphQLFieldResolver<Root, Context, Args> {
  const how = hasArguments ? "runAlone" : "run";
  return (root, args, context, info) => context.pacer[how](() => resolve(root, args, context, info));
}
