import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { hasCode, HorotoneError } from "../core/errors.js";
import type { Database, Run } from "./database.js";
import { commandLine, processSpace } from "./processes.js";
import { preparedState } from "./state.js";

/** Long, because training blocks the event loop and with it the renewals. A dead holder on this host is not waited for. */
const TERM = { durationMs: 300_000, renewAfterMs: 15_000 };
const RELEASE_RETRY_MS = 1000;

/** The leases that this process is using. Any other that names it is one whose release did not get through. */
const inUse = new Set<string>();

interface Holder {
  holder: string;
  host: string;
  processSpace: string;
  pid: number;
  since: string;
  remainingMs: number;
}

async function mayBeAtWork(holder: Holder): Promise<boolean> {
  if (holder.remainingMs <= 0) return false;
  if (holder.processSpace !== (await processSpace())) return true;
  return holder.pid === process.pid ? inUse.has(holder.holder) : (await commandLine(holder.pid)) !== "";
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
    let renewal: NodeJS.Timeout | undefined;
    inUse.add(lease.holder);
    try {
      await lease.claim();
      // A failed renewal needs no handling: the next write reports a lost lease.
      renewal = setInterval(() => lease.confirm(database.write).catch(() => undefined), TERM.renewAfterMs);
      return await database.patiently(() => work(lease));
    } finally {
      clearInterval(renewal);
      inUse.delete(lease.holder);
      // A claim that failed may still have been committed.
      await lease.release(Date.now() + TERM.durationMs);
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
      // The holder is this very lease when the reply to its commit was lost.
      if (current.holder !== this.holder && (await mayBeAtWork(current))) throw refusal(current);
      await run("lease/claim", { claim, ...TERM });
    });
  }

  /** Goes on trying in the background, since a server that lives on would keep everyone else out until `lapsesAt`. */
  private async release(lapsesAt: number): Promise<void> {
    try {
      await this.database.write("lease/release", { holder: this.holder });
    } catch (error) {
      if (hasCode(error, "STORE_UNAVAILABLE") && !this.database.closed && Date.now() < lapsesAt)
        setTimeout(() => void this.release(lapsesAt), RELEASE_RETRY_MS).unref();
    }
  }

  private async confirm(run: Run): Promise<void> {
    const [current] = await run<{ holder: string }>("lease/confirm", { holder: this.holder, ...TERM });
    if (current?.holder === this.holder) return;
    const message =
      "This process stalled for so long that another took over the build lock. It changed nothing more.";
    throw new HorotoneError("BUILD_IN_PROGRESS", message);
  }
}
