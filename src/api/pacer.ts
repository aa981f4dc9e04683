import { setImmediate as nextTurn } from "node:timers/promises";
import { HorotoneError } from "../core/errors.js";

/** How long one request may hold the thread before others have a turn. */
const TURN_MS = 50;

export type Paced<Result> = Result | Promise<Result>;

export function tooSlow(limitSeconds: number): HorotoneError {
  return new HorotoneError("QUERY_TOO_COSTLY", `The query took more than ${limitSeconds} s.`);
}

/** Spreads one request's work over turns of the event loop, so that a heavy request holds up no other. */
export class Pacer {
  private readonly began = performance.now();
  private turn: { endsAt: number; over: Promise<void> } | undefined;

  constructor(private readonly limitSeconds: number) {}

  /** Runs `work` at once or, if this turn is used up, in a later one. Past the time limit it gives up. */
  run<Result>(work: () => Result): Paced<Result> {
    const now = performance.now();
    this.turn ??= { endsAt: now + TURN_MS, over: nextTurn().then(() => (this.turn = undefined)) };
    if (now < this.turn.endsAt) return work();
    if (now - this.began > this.limitSeconds * 1000) throw tooSlow(this.limitSeconds);
    return this.turn.over.then(() => this.run(work));
  }
}
