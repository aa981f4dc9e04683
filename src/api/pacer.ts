import { setImmediate as nextTurn } from "node:timers/promises";
import type { GraphQLFieldResolver } from "graphql";
import { HorotoneError } from "../core/errors.js";

/** How long requests may compute before the process looks for new ones. */
const TURN_MS = 10;

export function tooSlow(limitSeconds: number): HorotoneError {
  return new HorotoneError("QUERY_TOO_COSTLY", `The query took more than ${limitSeconds} s.`);
}

/** The work that one request has waiting. */
interface Backlog {
  turnEndsAt: number;
  /** Oldest first. */
  jobs: (() => void)[];
  /** Those that come before `jobs`, the next one last. */
  due: (() => void)[];
}

/** The backlogs in the order of their turns. There is one rota because the process has one thread. */
const rota = new Set<Backlog>();

/** Resolves once every promise that can settle without input has, which includes writing out a job's result. */
function promisesSettled(): Promise<void> {
  return new Promise((resolve) => process.nextTick(resolve));
}

/** Runs one job of each request after another, until the rota is empty. */
async function serveRota(): Promise<void> {
  let turnEndsAt = 0;
  for (const backlog of rota) {
    if (performance.now() >= turnEndsAt) {
      await nextTurn();
      turnEndsAt = performance.now() + TURN_MS;
    }
    backlog.turnEndsAt = turnEndsAt;
    if (backlog.due.length === 0) backlog.due = backlog.jobs.splice(0).reverse();
    backlog.due.pop()!();
    await promisesSettled();
    rota.delete(backlog);
    if (backlog.due.length + backlog.jobs.length > 0) rota.add(backlog);
  }
}

/**
 * Spreads one request's work over turns of the event loop. What does not fit its first turn joins the rota, so many
 * heavy requests delay a new one no more than one does.
 */
export class Pacer {
  private readonly began = performance.now();
  private readonly backlog: Backlog = { turnEndsAt: this.began + TURN_MS, jobs: [], due: [] };
  private overdue: HorotoneError | undefined;

  constructor(private readonly limitSeconds: number) {}

  /** Runs `work` at once or, if this turn is used up, in a later one. Past the time limit it gives up. */
  run<Result>(work: () => Result): Result | Promise<Result> {
    if (performance.now() < this.backlog.turnEndsAt) return work();
    const turn = new Promise<void>((resolve) => this.backlog.jobs.push(resolve));
    const isIdle = rota.size === 0;
    rota.add(this.backlog);
    if (isIdle) void serveRota();
    return turn.then(() => {
      if (performance.now() - this.began <= this.limitSeconds * 1000) return work();
      throw (this.overdue ??= tooSlow(this.limitSeconds));
    });
  }
}

/** The same resolver, run in its request's turns. */
export function paced<Root, Context extends { pacer: Pacer }, Args>(
  resolve: GraphQLFieldResolver<Root, Context, Args>,
): GraphQLFieldResolver<Root, Context, Args> {
  return (root, args, context, info) => context.pacer.run(() => resolve(root, args, context, info));
}
