import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { HorotoneError } from "../core/errors.js";
import type { Database, Run } from "./database.js";
import { commandLine, processSpace } from "./processes.js";
import { preparedState } from "./state.js";

/** Long, because training blocks the event loop and with it the renewals. A dead holder on this host is not waited for. */
const TERM = { durationMs: 300_000, renewAfterMs: 15_000 };

interface Holder {
  host: string;
  processSpace: string;
  pid: number;
  since: string;
  remainingMs: number;
}

async function mayBeAtWork(holder: Holder): Promise<boolean> {
  if (holder.remainingMs <= 0) return false;
  return holder.processSpace !== (await processSpace()) || (await commandLine(holder.pid)) !== "";
}

function refusal({ host, pid, since, remainingMs }: Holder): HorotoneError {
  return new HorotoneError(
    "BUILD_IN_PROGRESS",
    `Another build is in progress: process ${pid} on ${host} has held the build lock since ${since}. ` +
      `Wait for it to end. If it has died, the lock lapses in ${Math.ceil(remainingMs / 1000)} s.`,
  );
}

/** The right to change builds. Every write confirms it before committing, so a holder that has lost it changes nothing. */
export class Lease {
  private readonly holder = randomUUID();

  private constructor(readonly database: Database) {}

  static async hold<Result>(database: Database, work: (lease: Lease) => Promise<Result>): Promise<Result> {
    await preparedState(database);
    const lease = new Lease(database);
    await lease.claim();
    // A failed renewal or release needs no handling: the next write reports a lost lease, and a kept one lapses.
    const renewal = setInterval(
      () => lease.confirm(database.write).catch(() => undefined),
      TERM.renewAfterMs,
    );
    try {
      return await work(lease);
    } finally {
      clearInterval(renewal);
      await database.write("lease/release", { holder: lease.holder }).catch(() => undefined);
    }
  }

  readonly write: Run = (name, parameters) => this.transaction((run) => run(name, parameters));

  transaction<Result>(work: (run: Run) => Promise<Result>): Promise<Result> {
    return this.database.transaction(async (run) => {
      const result = await work(run);
      await this.confirm(run);
      return result;
    });
  }

  private async claim(): Promise<void> {
    const claim = {
      holder: this.holder,
      host: hostname(),
      processSpace: await processSpace(),
      pid: process.pid,
      since: new Date().toISOString(),
    };
    await this.database.transaction(async (run) => {
      const [current] = await run<Holder>("lease/inspect");
      if (await mayBeAtWork(current)) throw refusal(current);
      await run("lease/claim", { claim, ...TERM });
    });
  }

  private async confirm(run: Run): Promise<void> {
    const [current] = await run<{ holder: string }>("lease/confirm", { holder: this.holder, ...TERM });
    if (current?.holder === this.holder) return;
    const message =
      "This process stalled for so long that another took over the build lock. It changed nothing more.";
    throw new HorotoneError("BUILD_IN_PROGRESS", message);
  }
}
