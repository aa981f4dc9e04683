import type { Command } from "commander";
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
  /** Connects on first use, starting the managed Neo4j if need be. It is closed when the command ends. */
  store: () => Promise<Store>;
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
        store: () =>
          (opening ??= import("../store/open-store.js").then(({ openStore }) => openStore(config, note))),
      });
    } finally {
      stop();
      await (await opening?.catch(() => undefined))?.close();
    }
  };
}
