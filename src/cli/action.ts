import type { Command } from "commander";
import { hasCode } from "../core/errors.js";
import type { Progress } from "../core/progress.js";
import type { Store } from "../store/open-store.js";
import { loadConfig, type Config } from "./config.js";
import { progressBar } from "./progress-bar.js";

/** What every command is handed. */
export interface Invocation<Flags> {
  args: string[];
  flags: Flags & { json?: boolean };
  config: Config;
  /** The settings that the user chose, without defaults. */
  given: Partial<Config>;
  progress: Progress;
  /** Writes a line to stderr. */
  note: (line: string) => void;
  /** Writes the result to stdout: as JSON with `--json`, else as `text` renders it. */
  print: <Result>(result: Result, text: (result: Result) => string) => void;
  /** Connects on first use, starting the managed Neo4j if need be, or fails. It is closed when the command ends. */
  connect: () => Promise<Store>;
  /** The same, with any builds of an older format upgraded first. A database that is down does not fail this. */
  store: () => Promise<Store>;
}

/** A database that is down or locked is left for the command itself to wait for, or to report. */
async function upgraded(store: Store, progress: Progress, note: (line: string) => void): Promise<Store> {
  try {
    if ((await store.outdatedBuilds()).length > 0)
      await (await import("../app/build/upgrade.js")).upgradeBuilds(store, progress, note);
  } catch (error) {
    if (!hasCode(error, "STORE_UNAVAILABLE", "BUILD_IN_PROGRESS")) throw error;
  }
  return store;
}

/** Wraps a command's body as a commander action. */
export function action<Flags = object>(
  body: (invocation: Invocation<Flags>) => Promise<void> | void,
): (this: Command) => Promise<void> {
  return async function (this: Command): Promise<void> {
    const flags = this.optsWithGlobals();
    const { config, given } = loadConfig(flags);
    const { progress, stop } = progressBar();
    const note = (line: string): void => {
      stop();
      process.stderr.write(`${line}\n`);
    };
    let opening: Promise<Store> | undefined;
    let upgrading: Promise<Store> | undefined;
    const open = (): Promise<Store> =>
      (opening ??= import("../store/open-store.js").then(({ openStore }) => openStore(config, note)));
    try {
      await body({
        args: this.args,
        flags: flags as Invocation<Flags>["flags"],
        config,
        given,
        progress,
        note,
        print: (result, text) => {
          stop();
          process.stdout.write(`${flags.json ? JSON.stringify(result, null, 2) : text(result)}\n`);
        },
        connect: async () => {
          const store = await open();
          await store.state();
          return store;
        },
        store: () => (upgrading ??= open().then((store) => upgraded(store, progress, note))),
      });
    } finally {
      stop();
      await (await opening?.catch(() => undefined))?.close();
    }
  };
}
